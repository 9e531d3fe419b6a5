"""The generators that belong to no game."""

import random
import sys


def seed_globals(seed: int) -> None:
    """Models and environments often draw from these too, as networkx does for them."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)
