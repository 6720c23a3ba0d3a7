"""How well the ranker recovers true appeal from a log in which position decides most clicks.

python -m benchmarks.position_bias [--seeds 5]

An editor has a favourite place for each article, which has nothing to do with its appeal, and
strays from it only a little.
"""

import argparse
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.stats import spearmanr

from benchmarks.world import LOOKS, World
from newsrec import engine
from newsrec.training.replay.timeline import Timeline
from newsrec.training.trainer import Trainer
from newsrec_core.arrays import Floats, Numbers
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader


def scores_for_a_stranger(world: World, log: pl.DataFrame) -> tuple[Floats, Floats]:
    """Scores every article at the log's end, by the weighted score and by a trained model."""
    dataset, policy = world.dataset(log), Policy()
    end = int(dataset.times[-1]) + 1
    training = Trainer(dataset, policy).train(end, None)
    assert training, "The log is too short to train on"
    snapshot = Timeline(dataset, policy).snapshot_at(end)
    query = Query(Reader("stranger"), end, candidates=np.arange(1, len(world.appeal), dtype="i4"))
    untrained, trained = (
        engine.score(query, replace(snapshot, model=model), policy).scores
        for model in (None, training.model)
    )
    return untrained, trained


def agreement_with_appeal(seed: int, pages: int = 12_000) -> dict[str, float]:
    """Returns each method's Spearman correlation with the articles' true appeal."""
    world = World.of(seed, articles=40, readers=pages // 2, taste=1, half_life_hours=np.inf)
    favour = world.random.normal(size=len(world.appeal))

    def layout(reader: int, time: int) -> Numbers:
        page = world.at_random(reader, time)
        return page[np.argsort(favour[page] + world.random.normal(0, 0.3, len(LOOKS)))]

    log = world.log(pages, layout)
    count = {kind: (pl.col("type") == kind).sum() for kind in ("read", "impression")}
    rates = log.group_by("article_id").agg(rate=count["read"] / count["impression"])
    untrained, trained = scores_for_a_stranger(world, log)
    methods = {
        "raw click rate": rates.sort("article_id")["rate"].to_numpy(),
        "weighted score": untrained,
        "trained ranker": trained,
    }
    return {name: spearmanr(values, world.appeal[1:])[0] for name, values in methods.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    runs = [agreement_with_appeal(seed) for seed in range(parser.parse_args().seeds)]
    for name in runs[0]:
        values = [run[name] for run in runs]
        print(f"{name:16}{np.mean(values):.3f} ({min(values):.3f} to {max(values):.3f})")


if __name__ == "__main__":
    main()
