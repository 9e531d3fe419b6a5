"""Serves a Mesa model as a game."""

import argparse
import importlib
import inspect
from collections.abc import Callable
from typing import Any

from playproof import Game, serve
from playproof.mesa import MesaGame, _clock
from playproof.mesa._leftovers import Leftovers


def maker(path: str, watched: list[str]) -> Callable[..., Game]:
    """What makes the game. Its arguments are the model's, except for the seed and simulator."""
    module, _, name = path.partition(":")
    model = getattr(importlib.import_module(module), name, None)
    if model is None:
        raise SystemExit(f"expected MODULE:CLASS, but `{module}` has no `{name}`")
    arguments = inspect.signature(model).parameters
    seed_name = next((it for it in ("seed", "rng") if it in arguments), None)
    if seed_name is None:
        raise SystemExit(f"`{name}` has to take `seed` or `rng`, or its runs can't be repeated")
    simulators = {it.name: kind for it in arguments.values() if (kind := _clock.wanted_by(it))}
    leftovers = Leftovers(module)

    def make_model(seed: int, settings: dict[str, Any]) -> Any:
        leftovers.remove()
        fresh = {name: kind() for name, kind in simulators.items()}
        return model(**settings, **fresh, **{seed_name: seed})

    def make(**settings: Any) -> Game:
        return MesaGame(lambda seed: make_model(seed, settings), watched)

    others = [it for it in arguments.values() if it.name not in ("seed", "rng", *simulators)]
    make.__signature__ = inspect.Signature(others)  # type: ignore[attr-defined]
    return make


parser = argparse.ArgumentParser("python -m playproof.mesa", description=__doc__)
parser.add_argument("model", help="such as mesa.examples:BoltzmannWealth")
parser.add_argument("--watch", action="append", default=[], metavar="METHOD")
given = parser.parse_args()
serve(maker(given.model, given.watch))
