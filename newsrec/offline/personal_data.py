"""A reader's imported relevances, and the lists that the SQL rule and ALS have stored for them."""

from newsrec.storage import reader_lists
from newsrec.storage.log import one_reader, relevances, tables
from newsrec.storage.mongo import Document
from newsrec.storage.reader_data import derived, log_table


def _relevances(reader_id: str) -> list[Document]:
    return relevances.of_readers([reader_id]).drop("reader_id").to_dicts()


def _lists(reader_id: str) -> Document:
    found = {}
    for name, lists in reader_lists.BY_NAME.items():
        scored = lists.load([reader_id])[0][["article", "score"]].tolist()
        ids = one_reader.article_ids({number for number, _ in scored})
        found[name] = [{"article_id": ids[number], "score": score} for number, score in scored]
    return {"suggested": found}


PERSONAL_DATA = (
    log_table(tables.relevances, "relevances", _relevances),
    derived(("redis:*:lists:*",), _lists, reader_lists.forget_reader),
)
