"""Says in plain words what a model relies on."""

from collections import defaultdict
from collections.abc import Mapping

from ranking.features import FAMILIES

_SUBJECT_OF = {name: family.SUBJECT for family in FAMILIES for name in family.NAMES}
_OTHERS = "Recall and the weighted score"


def by_family(reliance: Mapping[str, float]) -> dict[str, float]:
    """Sums the features' shares of the model's gain by family, the largest first."""
    shares: dict[str, float] = defaultdict(float)
    for name, share in reliance.items():
        shares[_SUBJECT_OF.get(name, _OTHERS)] += share
    return dict(sorted(shares.items(), key=lambda item: -item[1]))
