"""Makes a larger site's files from a real one's: more readers and articles, over the same days."""

import re
from collections import Counter
from pathlib import Path

import polars as pl

ROAMING = 5  # one reader in so many reads across the copies, so that they are one site
COMMON = 0.05  # a word in this share of articles belongs to the language, and so to every copy
_WORD = re.compile(r"\w+")


def multiply(data: Path, copies: int, into: Path) -> None:
    """Copies a site. Each copy of an article or a reader has as many reads as the original."""
    into.mkdir(parents=True, exist_ok=True)
    _articles(pl.read_parquet(data / "articles.parquet"), copies).write_parquet(
        into / "articles.parquet"
    )
    _events(pl.scan_parquet(data / "events.parquet"), copies).sink_parquet(into / "events.parquet")


def _articles(given: pl.DataFrame, copies: int) -> pl.DataFrame:
    """Copies articles, with the same categories, tags and publishers, but their own rarer words."""
    texts = [name for name in ("title", "summary", "body") if name in given]
    whole = given.select(pl.concat_str(texts, separator=" ", ignore_nulls=True)).to_series()
    counts = Counter(word for text in whole for word in set(_WORD.findall(text.casefold())))
    common = {word for word, count in counts.items() if count > COMMON * len(given)}

    def reworded(text: str | None, copy: int) -> str | None:
        def marked(word: re.Match[str]) -> str:
            return word[0] if word[0].casefold() in common else f"{word[0]}{copy:03}"

        return text and _WORD.sub(marked, text)

    return pl.concat(
        given.with_columns(
            *(_marked(name, pl.lit(copy)) for name in ("id", "url") if name in given),
            *(
                pl.Series(name, [reworded(t, copy) for t in given[name]], pl.String)
                for name in texts
            ),
        )
        for copy in range(copies)
    )


def _events(given: pl.LazyFrame, copies: int) -> pl.LazyFrame:
    copy, names = pl.col("copy"), given.collect_schema()
    roams = pl.col("reader_id").hash() % ROAMING == 0
    step = pl.when(roams).then(pl.struct("reader_id", "article_id").hash() % copies).otherwise(0)
    numbers = pl.LazyFrame({"copy": range(copies)}, {"copy": pl.UInt64})
    return (
        given.join(numbers, how="cross", maintain_order="left_right")
        .with_columns(
            *(_marked(name, copy) for name in ("id", "reader_id", "request_id") if name in names),
            _marked("article_id", (copy + step) % copies),
        )
        .drop("copy")
    )


def _marked(name: str, copy: pl.Expr) -> pl.Expr:
    return pl.format("{}-{}", name, copy).alias(name)
