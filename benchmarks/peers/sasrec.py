"""RecTools' SASRec network, trained further every five minutes on the latest reads.

RecTools' own `fit` starts afresh and its `fit_partial` takes no new articles, while news is stale
within hours. So the training loop is here, with RecTools' loss, optimiser and first weights. A
query's sequence is always up to date.
"""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import torch
from rectools.models.nn.item_net import IdEmbeddingsItemNet
from rectools.models.nn.transformers.net_blocks import LearnableInversePositionalEncoding
from rectools.models.nn.transformers.sasrec import SASRecTransformerLayers
from rectools.models.nn.transformers.similarity import DistanceSimilarityModule
from rectools.models.nn.transformers.torch_backbone import TransformerTorchBackbone

from benchmarks.peers.log import Log, Query
from benchmarks.peers.slates import UNKNOWN
from newsrec_core.arrays import Integers
from newsrec_core.time import MINUTE

TUNING_HOURS = 6
CHOICES = {
    "memory": (500, 150, 2000),  # the mean age of a training example, counted in reads
    "learning_rate": (0.003, 0.001, 0.01),
}
EVERY = 5 * MINUTE
LENGTH, FACTORS, BLOCKS, HEADS, DROPOUT = 5, 32, 1, 2, 0.2
BATCH = 128
# A round takes steps in proportion to the reads since the last, but a small site needs a few.
EXAMPLES_PER_READ, LEAST_STEPS = 6, 3
# Training begins this many reads before the first query. The model scores the articles of as many.
RECENT_READS = 20_000


def scores(
    log: Log, queries: list[Query], memory: int, learning_rate: float
) -> Iterator[np.ndarray]:
    """Yields each article's score for each query, by the model as of the last round before it."""
    model = Model(log, memory, learning_rate)
    for turn, group in groupby(queries, lambda query: query.time // EVERY):
        model.train(int(np.searchsorted(log.time, turn * EVERY)))
        yield from model.scores(list(group))


class Model:
    """The network and its training so far. To it, an article is its number + 1, as 0 is padding."""

    def __init__(self, log: Log, memory: int, learning_rate: float) -> None:
        torch.manual_seed(0)
        torch.set_flush_denormal(True)  # Adam's moments for old articles would slow every step
        self.log, self.memory, self.random = log, memory, np.random.default_rng(0)
        self.network = _network(len(log.ids) + 1)
        self.embeddings = self.network.item_model.ids_emb.weight
        self.optimiser = torch.optim.Adam(
            self.network.parameters(), learning_rate, betas=(0.9, 0.98), fused=True
        )
        # Each row's previous row of the same reader, or -1. The last entry leaves -1 as it is.
        self.previous = np.full(len(log.time) + 1, -1)
        follows = np.diff(log.reader[log.by_reader]) == 0
        self.previous[log.by_reader[1:][follows]] = log.by_reader[:-1][follows]
        self.trained = 0  # rows of the log
        self.known = np.empty(0, np.int64)

    def train(self, end: int) -> None:
        """Takes in the log's rows up to `end`, in order."""
        start = max(0, end - RECENT_READS)
        targets = start + np.flatnonzero(self.previous[start:end] >= 0)
        new = len(targets) - np.searchsorted(targets, self.trained)
        if not new:
            return
        self.trained, self.known = end, np.unique(self.log.article[targets])
        self.network.train()
        steps = max(LEAST_STEPS, new * EXAMPLES_PER_READ // BATCH)
        for reached in len(targets) - new + np.ceil(np.arange(1, steps + 1) * new / steps):
            ages = self.random.exponential(self.memory, BATCH) % reached
            rows = targets[int(reached) - 1 - ages.astype(int)]
            wanted = torch.from_numpy(np.searchsorted(self.known, self.log.article[rows]))
            loss = torch.nn.functional.cross_entropy(self._logits(self.previous[rows]), wanted)
            self.optimiser.zero_grad()
            loss.backward()
            self.optimiser.step()

    @torch.no_grad()
    def scores(self, queries: list[Query]) -> np.ndarray:
        self.network.eval()
        last = np.array([query.history[-1] if len(query.history) else -1 for query in queries])
        scored = np.full((len(queries), len(self.log.ids)), UNKNOWN, np.float32)
        scored[:, self.known] = self._logits(last).numpy()
        return scored

    def _logits(self, last: Integers) -> torch.Tensor:
        """Returns the known articles' scores as the next read after each of the `last` rows."""
        rows = np.empty((len(last), LENGTH), np.int64)
        for position in reversed(range(LENGTH)):
            rows[:, position], last = last, self.previous[last]
        sequences = torch.from_numpy(np.where(rows >= 0, self.log.article[rows] + 1, 0))
        readers = self.network.encode_sessions({"x": sequences}, self.embeddings)[:, -1]
        articles = self.embeddings.index_select(0, torch.from_numpy(self.known + 1))
        return self.network.similarity_module(readers, articles)


def _network(items: int) -> TransformerTorchBackbone:
    """Returns the network that RecTools' `SASRecModel` builds for items without features."""
    network = TransformerTorchBackbone(
        n_heads=HEADS,
        dropout_rate=DROPOUT,
        item_model=IdEmbeddingsItemNet(FACTORS, items, DROPOUT),
        pos_encoding_layer=LearnableInversePositionalEncoding(True, LENGTH, FACTORS),
        transformer_layers=SASRecTransformerLayers(BLOCKS, FACTORS, HEADS, DROPOUT),
        similarity_module=DistanceSimilarityModule(),
        use_causal_attn=True,
    )
    for weights in network.parameters():
        if weights.dim() > 1:
            torch.nn.init.xavier_normal_(weights)
    return network
