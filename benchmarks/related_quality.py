"""How often related articles share a label, beside tf-idf; and the suggested categories.

python benchmarks/related_quality.py FOLDER [--body CHARACTERS]

The folder has articles.parquet, and groups.parquet (id, topic, story) unless categories will do.
With `--body 0` only headlines are read, and with `--body 200` leads.
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer

from newsrec.related.lists import RelatedLists
from newsrec.text.analysis import analyse
from newsrec.text.copies.sets import assign_copy_sets
from newsrec.text.copies.sketch import sketch
from newsrec.text.document import Document

TOP, HELD_OUT = 5, 5
BASELINES: dict[str, dict[str, Any]] = {
    "tf-idf, words": {"stop_words": "english"},
    "tf-idf, letters": {"analyzer": "char_wb", "ngram_range": (2, 4), "max_df": 0.5},
}


def load(folder: Path) -> pl.DataFrame:
    """One article of each copy set, since copies would flatter the baseline."""
    articles = pl.read_parquet(folder / "articles.parquet")
    if (groups := folder / "groups.parquet").exists():
        articles = articles.join(pl.read_parquet(groups), on="id", maintain_order="left")
    else:
        articles = articles.with_columns(topic="category", story=pl.lit(""))
    texts = articles.select("title", "body").rows()
    copy_sets = assign_copy_sets({row: sketch(*text) for row, text in enumerate(texts)})
    print(f"{len(texts) - len(set(copy_sets.values()))} of {len(texts)} articles are copies")
    return articles[sorted(set(copy_sets.values()))]


def nearest(cosines: np.ndarray) -> np.ndarray:
    np.fill_diagonal(cosines, -1)
    return np.argsort(-cosines)[:, :TOP]


def by_tf_idf(texts: Iterable[tuple[str, ...]], options: dict[str, Any]) -> np.ndarray:
    vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2, **options)
    vectors = vectorizer.fit_transform(map(" ".join, texts))
    return nearest((vectors @ vectors.T).toarray())


def report(articles: pl.DataFrame, methods: dict[str, np.ndarray]) -> None:
    topic, story = articles["topic"].to_numpy(), articles["story"].to_numpy()
    shares = {n: (topic[rows] == topic[:, None])[topic != ""].mean() for n, rows in methods.items()}
    size, baseline = Counter(story), max(shares[name] for name in BASELINES)
    for name, rows in methods.items():
        on_topic = shares[name]
        found = [
            (story[r] == s).sum() / min(TOP, size[s] - 1)
            for r, s in zip(rows, story, strict=True)
            if s and size[s] > 1
        ]
        stories = f"  story@5 {np.mean(found):.3f}" if found else ""
        print(f"{name:16} topic@5 {on_topic:.4f} ({on_topic / baseline:.3f}x){stories}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--body", type=int, help="cut each body to so many characters")
    options = parser.parse_args()
    articles = load(options.folder)
    articles = articles.with_columns(pl.col("body").fill_null("").str.slice(0, options.body))
    texts = dict(enumerate(articles.select("title", "body").rows(), 1))
    topics = dict(enumerate(articles["topic"], 1))
    lists = RelatedLists(TOP)
    lists.put(
        Document.of(
            row | {"number": n, "published_at": 0, "category": topics[n] if n % HELD_OUT else ""}
        )
        for n, row in enumerate(articles.to_dicts(), 1)
    )
    related = lists.refresh(np.ones(len(texts) + 1, np.bool_))
    analyses = {n: analyse(lists.collection, n) for n in texts}
    dense = np.array([np.frombuffer(a["vector"], np.int8) for a in analyses.values()], np.float32)
    methods = {name: by_tf_idf(texts.values(), kind) for name, kind in BASELINES.items()} | {
        "related lists": np.array([related[n] for n in texts]) - 1,
        "dense vectors": nearest(dense @ dense.T),
    }
    report(articles, methods)
    held_out = [(analyses[n]["category"], topics[n]) for n in texts if not n % HELD_OUT]
    right = [guess == topic for guess, topic in held_out if guess]
    print(f"category suggested for {len(right) / len(held_out):.0%}, right in {np.mean(right):.0%}")


if __name__ == "__main__":
    main()
