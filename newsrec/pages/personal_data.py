"""What a reader did, chose and was served, and what pages keep ready for them."""

from newsrec.base.time import format_time
from newsrec.journal import notes as journal
from newsrec.models import HashedOptOut, OptOut, ProfileChange, ReaderChoice
from newsrec.pages import opt_outs, readers
from newsrec.storage import exposure_queue, profile_changes, reader_cache, reader_states, results
from newsrec.storage.log import one_reader, tables
from newsrec.storage.mongo import Document
from newsrec.storage.reader_data import PersonalData, Phase, derived, log_table, table

_RESULTS = tuple(f"mongodb:{name}*" for name in results.ABOUT_READERS)


def _choices(reader_id: str) -> Document:
    choices = readers.choices_of([reader_id]).get(reader_id, ())
    return {"choices": [choice._asdict() for choice in choices]}


def _opt_out(reader_id: str) -> Document:
    opt_outs.match([reader_id])
    return {"opted_out": OptOut.objects.filter(reader_id=reader_id).exists()}


def _copy_opt_out(source: str, target: str) -> None:
    opt_outs.match([source, target])
    if OptOut.objects.filter(reader_id__in=[source, target]).exists():
        OptOut.objects.get_or_create(reader_id=target)
        journal.profiling_chosen(target, False)  # a backup may have it for only one


def _last_change(reader_id: str) -> Document:
    change = ProfileChange.objects.filter(reader_id=reader_id).first()
    return {"profile_changed_at": change and format_time(change.time)}


def _erase_state(reader_id: str) -> None:
    ProfileChange.objects.filter(reader_id=reader_id).delete()
    reader_states.delete(reader_id)


def _merge_state(source: str, target: str) -> None:
    profile_changes.update_states([target], lambda state: state._replace(whole=False))
    _erase_state(source)


def _stored_list(reader_id: str) -> Document:
    numbers = results.stored_list(reader_id)
    ids = one_reader.article_ids(set(numbers))
    return {"stored_list": [ids[number] for number in numbers]}


PERSONAL_DATA = (
    log_table(tables.events, "events", one_reader.events_of),
    log_table(tables.exposures, "pages_served", one_reader.pages_of),
    table(ReaderChoice, _choices),
    # An opt-out comes early and goes late, so that no crash leaves a subscription without it.
    PersonalData(
        (HashedOptOut,),
        "It becomes the reader's opt-out before that is downloaded.",
        erase=lambda reader_id: opt_outs.match([reader_id]),
        merge=_copy_opt_out,
        phase=Phase.EARLY,
    ),
    table(OptOut, _opt_out, phase=Phase.LATE),
    # A state only repeats the events, pages, profile and choices, which are downloaded.
    table(
        ProfileChange,
        _last_change,
        places=(ProfileChange, "redis:*:reader:*"),
        erase=_erase_state,
        merge=_merge_state,
        phase=Phase.LATE,
    ),
    # Early, so that a reader's cookie ends with their erasure in the log.
    PersonalData(
        ("redis:*:cached:*",),
        "It only repeats records that are downloaded.",
        erase=reader_cache.erase,
        merge=lambda source, _: reader_cache.erase(source),
        phase=Phase.EARLY,
    ),
    # A stored portrait only repeats the profile, and sums up the events.
    derived(_RESULTS, _stored_list, lambda reader_id: results.forget_readers([reader_id])),
    derived(
        ("redis:*:exposures",),
        "The queue is moved to the log before a download, which has its pages from there.",
        lambda _: exposure_queue.drain(),  # which drops an erased reader's pages
    ),
)
