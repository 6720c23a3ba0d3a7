"""The trained model that ranks articles, as a correction to the weighted score."""

from dataclasses import dataclass

from newsrec_core.arrays import Floats
from newsrec_core.forest import Forest
from newsrec_core.network import Network

NETWORK_SHARE = 2 / 3


@dataclass(frozen=True)
class Ranker:
    """Boosted trees and a network, which err in different places, so a mean of both beats each."""

    forest: Forest
    network: Network | None = None  # a stored model may have none
    seen_until: int = 0  # the time of the last click that it learned from
    version: int = 0

    def predict(self, features: Floats) -> Floats:
        """Returns each article's correction, from features given as [feature, article]."""
        scores = self.forest.predict(features)
        if self.network is None:
            return scores
        return scores + NETWORK_SHARE * (self.network.predict(features) - scores)
