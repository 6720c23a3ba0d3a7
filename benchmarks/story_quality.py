"""How well the stories of `newsrec related` match known ones, beside a tuned clustering by tf-idf.

python -m benchmarks.story_quality FOLDER OUTPUT.jsonl

The folder has articles.parquet, and groups.parquet (id, story), whose story is empty if unknown.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer

THRESHOLDS = (0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4)


def f1(known: pl.Series, found: pl.Series) -> float:
    """Returns the B-cubed F1 of the found stories, over the articles whose story is known."""
    rows = pl.DataFrame({"known": known, "found": found}).filter(pl.col("known") != "")
    right = pl.len().over("known", "found")
    shares = rows.select(p=right / pl.len().over("found"), r=right / pl.len().over("known"))
    precision, recall = shares.mean().row(0)
    return float(2 * precision * recall / (precision + recall))


def clusterings(texts: pl.Series) -> Iterator[pl.Series]:
    """Yields a clustering in one pass by average linkage, for each kind of term and threshold."""
    for terms in (
        {"stop_words": "english"},
        {"analyzer": "char_wb", "ngram_range": (2, 4), "max_df": 0.5},
    ):
        vectors = TfidfVectorizer(sublinear_tf=True, min_df=2, **terms).fit_transform(texts)
        cosines = (vectors @ vectors.T).toarray()
        for threshold in THRESHOLDS:
            labels, sizes = [0], [1]
            for row in cosines[1:]:
                means = np.bincount(labels, row[: len(labels)]) / sizes
                if means.max() >= threshold:
                    labels.append(int(means.argmax()))
                    sizes[labels[-1]] += 1
                else:
                    labels.append(len(sizes))
                    sizes.append(1)
            yield pl.Series(labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    given = parser.parse_args()
    articles = (
        pl.read_parquet(given.folder / "articles.parquet")
        .join(pl.read_parquet(given.folder / "groups.parquet").select("id", known="story"), "id")
        .join(pl.read_ndjson(given.output).select("id", found="story"), "id")
        .sort("published_at", "id")
    )
    texts = articles["title"] + " " + articles["body"].fill_null("")
    baseline = max(f1(articles["known"], each) for each in clusterings(texts))
    ours = f1(articles["known"], articles["found"])
    print(f"tf-idf {baseline:.3f}  newsrec {ours:.3f} ({ours / baseline:.3f}x)")


if __name__ == "__main__":
    main()
