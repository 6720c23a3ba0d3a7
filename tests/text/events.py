"""Made-up reports on known events."""

from random import Random

from tests.text.prose import prose


def report(seed: int, *events: str) -> str:
    """Returns common words and, in equal shares, these events' own."""
    random = Random(seed)
    own = [f"{events[n % len(events)]}{random.randrange(20)}" for n in range(60)]
    return " ".join([*own, prose(1000 + seed, length=60)])
