"""Finds the rows of totals that spreadsheets and reports put among their data."""

import polars as pl

from newsrec.files.columns import Table

CAUSE = "this is a row of totals. Delete it, or put ' before the word if it is a real one"

_WORDS = """
    totals? subtotals? sub-totals? sum average count
    totaux sous-total somme moyenne totales totais suma soma promedio média totale totali somma
    gesamt gesamtsumme gesamtergebnis ergebnis summe zwischensumme insgesamt mittelwert
    totaal eindtotaal subtotaal totalt summa totalsumma i.alt yhteensä kaikki.yhteensä
    razem ogółem łącznie celkem celkom spolu összesen végösszeg ukupno skupaj kokku kopā iš.viso
    toplam jumlah tổng tổng.cộng σύνολο итого итог всего всього разом усього общо
    المجموع الإجمالي مجموع إجمالي جمع סה.כ סך.הכל कुल মোট รวม ผลรวม
    合计 总计 小计 汇总 合計 總計 小計 総計 集計 합계 총계 소계 총합계
""".split()  # noqa: SIM905
_BEFORE = "grand|gran|genel|общий|загальний|γενικό"
_AFTER = "général|general|geral|generale|complessivo|końcowa|الكلي"
LABEL = rf"(?i:(?:(?:{_BEFORE})\s)?(?:{'|'.join(_WORDS)})(?:\s(?:{_AFTER}))?\s*[:：]?)"
_WHOLE_CELL = rf"^\s*{LABEL}\s*$"


def rows_of_totals(cells: pl.DataFrame, last_label: str | None, table: Table) -> pl.Series:
    """Returns a mask of the rows with a word for a total as an id, or first in the last row.

    A row with any other word is data, like an article with the id `total` and a headline.
    """
    ids = [column.name for column in table.columns if column.kind == "id" and column.name in cells]
    ends_in_total = pl.lit(last_label, pl.String).str.contains(_WHOLE_CELL)
    labelled = pl.any_horizontal(
        pl.col(ids).str.contains(_WHOLE_CELL),
        ends_in_total & (pl.col("line") == pl.max("line")),
    )
    if not (found := cells.select(labelled.fill_null(False)).to_series()).any():
        return found
    texts = pl.exclude("line")
    is_word = texts.str.contains(r"^\s*\p{L}") & ~texts.str.contains(_WHOLE_CELL)
    return found & ~cells.select(pl.any_horizontal(is_word.fill_null(False))).to_series()
