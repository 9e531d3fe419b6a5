"""Any Mesa model as a game: `python -m playproof.mesa MODULE:CLASS [--watch METHOD]...`."""

import argparse
import enum
import functools
import importlib
import inspect
import random
import sys
from collections.abc import Callable, Iterable
from typing import Any

from playproof import Command, Game, serve
from playproof._game import AdapterError, Json

__all__ = ["MesaGame"]

_OBSERVER = "observer"
_TYPES = {bool: "bool", int: "float", float: "float", str: "text"}
_BUILT_IN = {"x", "y", "z", "over", "won", "step", "time"}


class _Calls:
    """The watched method that is running, and what it has written to other agents."""

    def __init__(self) -> None:
        self.running: list[tuple[Any, str]] = []
        self.writes: list[tuple[Any, str, Any, str]] = []
        self._watched: set[tuple[type, str]] = set()

    def watch(self, kind: Any, methods: Iterable[str]) -> None:
        for name in ["__setattr__", *methods]:
            method = getattr(kind, name, None)
            if callable(method) and (kind, name) not in self._watched:
                self._watched.add((kind, name))
                wrap = self._noting_writes if name == "__setattr__" else self._noting_the_caller
                setattr(kind, name, wrap(method))

    def _noting_the_caller(self, method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(agent: Any, *args: Any, **options: Any) -> Any:
            self.running.append((agent, method.__name__))
            try:
                return method(agent, *args, **options)
            finally:
                self.running.pop()

        return call

    def _noting_writes(self, setter: Callable[..., Any]) -> Callable[..., Any]:
        def write(agent: Any, name: str, value: Any) -> None:
            is_known = name in vars(agent) and not name.startswith("_")
            setter(agent, name, value)
            if is_known and self.running and self.running[-1][0] is not agent:
                self.writes.append((*self.running[-1], agent, name))

        return write


_CALLS = _Calls()


class MesaGame(Game):
    """The model's agents as entities, and its reporters as the game's fields.

    Mesa's agents don't send messages: they change one another. Whatever one of the `watched`
    methods writes to another agent is reported as an `inform`.
    """

    def __init__(self, make: Callable[[int], Any], watched: Iterable[str] = ()) -> None:
        self.make, self.watched = make, list(watched)
        self.model = make(0)
        self._sent: list[Json] = []
        self._arriving: list[Json] = []
        kinds: dict[str, Json] = {"Agent": {}}
        for agent in self.model.agents:
            kinds.setdefault(type(agent).__name__, {}).update(_types(_scalars(vars(agent))))
        for name in self.watched:
            if not any(callable(getattr(agent, name, None)) for agent in self.model.agents):
                raise AdapterError(f"no agent has a method `{name}` to watch")
        self.description = {
            "name": type(self.model).__name__,
            "agents": [_OBSERVER],
            "game_fields": _types(self._figures()),
            "kinds": {name: {"fields": fields, "moves": True} for name, fields in kinds.items()},
            "messaging": {"delivers": True},
            "reusable": True,
            "configurable": True,
        }

    def reset(self, seed: int) -> None:
        # Models often draw from the global generators too, as networkx does for them.
        random.seed(seed)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed % 2**32)
        self.model, self._sent, self._arriving = self.make(seed), [], []
        self._shown: set[str] = set()
        _CALLS.writes.clear()

    def deliver(self, messages: list[Json]) -> None:
        self._arriving = messages

    def step(self, commands: dict[str, Command]) -> None:
        for kind in self.model.agent_types if self.watched else ():
            _CALLS.watch(kind, self.watched)
        while self._arriving:
            self._obey(self._arriving.pop(0))
        self.model.step()
        self._report_writes()

    def _obey(self, request: Json) -> None:
        """Carries out `Set(attribute = value)` or `Call(method = "name", argument = value)`."""
        agent = next((it for it in self.model.agents if _id(it) == request["receiver"]), None)
        content = request.get("content")
        fields = dict(content) if isinstance(content, dict) else {}
        action = fields.pop("type", None) if request["performative"] == "request" else None
        name = str(fields.pop("method", "_")) if action == "Call" else "_"
        method = None if name.startswith("_") else getattr(agent, name, None)
        answer = "inform"
        if agent is None:
            answer = "failure"
        elif callable(method):
            method(**fields)
        elif action == "Set" and all(_plain(vars(agent).get(key)) is not None for key in fields):
            for key, value in fields.items():
                old = getattr(agent, key)
                setattr(agent, key, type(old)[value] if isinstance(old, enum.Enum) else value)
        else:
            answer = "not-understood"
        self._report_writes()
        reply = {key: request[key] for key in ("conversation", "protocol") if key in request}
        names = {"sender": request["receiver"], "receiver": request["sender"]}
        self._sent.append(reply | names | {"performative": answer})

    def _report_writes(self) -> None:
        for writer, method, agent, name in _CALLS.writes:
            content = {"type": method, "attribute": name}
            names = {"sender": _id(writer), "receiver": _id(agent)}
            self._sent.append(names | {"performative": "inform", "content": content})
        _CALLS.writes.clear()

    def _figures(self) -> Json:
        collector = getattr(self.model, "datacollector", None)
        reported = {name: it[-1] for name, it in getattr(collector, "model_vars", {}).items() if it}
        return _scalars(vars(self.model) | reported)

    def observe(self) -> Json:
        kinds = self.description["kinds"]
        entities: list[Json] = []
        for agent in self.model.agents:
            kind = next(
                (it.__name__ for it in type(agent).__mro__ if it.__name__ in kinds), "Agent"
            )
            fields = _declared(_scalars(vars(agent)), kinds[kind]["fields"])
            entities.append({"id": _id(agent), "kind": kind, "at": _place(agent), "fields": fields})
        was, self._shown = self._shown, {entity["id"] for entity in entities}
        messages, self._sent = self._sent, []
        return {
            "over": not self.model.running,
            "fields": _declared(self._figures(), self.description["game_fields"]),
            "agents": {_OBSERVER: {"entities": entities, "destroyed": sorted(was - self._shown)}},
            "messages": messages,
        }


def _id(agent: Any) -> str:
    return f"{type(agent).__name__}-{agent.unique_id}"


def _plain(value: Any) -> Any:
    """The value as a field holds it, or None if no field can."""
    if isinstance(value, enum.Enum):
        return value.name
    if getattr(value, "shape", None) == ():
        value = value.item()
    return value if type(value) in _TYPES else None


def _scalars(attributes: Json) -> Json:
    public = {key: _plain(it) for key, it in attributes.items() if not key.startswith("_")}
    return {key + "_" * (key in _BUILT_IN): it for key, it in public.items() if it is not None}


def _types(values: Json) -> Json:
    return {name: _TYPES[type(value)] for name, value in values.items()}


def _declared(values: Json, types: Json) -> Json:
    """A value that has changed its type since the start is missing."""
    return {name: it for name, it in values.items() if _TYPES[type(it)] == types.get(name)}


def _place(agent: Any) -> list[float]:
    cell = getattr(agent, "cell", None)
    places = getattr(cell, "coordinate", None), getattr(agent, "position", None), agent.pos
    place: Any = next((it for it in places if it is not None), 0)
    axes = list(place) if isinstance(place, Iterable) else [place]
    return [float(axis) for axis in [*axes, 0][:2]]


def _maker(path: str, watched: list[str]) -> Callable[..., Game]:
    """What makes the game. Its arguments are the model's, except for the seed."""
    module, _, name = path.partition(":")
    model = getattr(importlib.import_module(module), name, None)
    if model is None:
        raise SystemExit(f"expected MODULE:CLASS, but `{module}` has no `{name}`")
    arguments = inspect.signature(model).parameters
    seed_name = next((it for it in ("seed", "rng") if it in arguments), None)
    if seed_name is None:
        raise SystemExit(f"`{name}` has to take `seed` or `rng`, or its runs can't be repeated")

    def make(**settings: Any) -> Game:
        return MesaGame(lambda seed: model(**settings, **{seed_name: seed}), watched)

    others = [it for it in arguments.values() if it.name not in ("seed", "rng")]
    make.__signature__ = inspect.Signature(others)  # type: ignore[attr-defined]
    return make


def _main() -> None:
    parser = argparse.ArgumentParser("python -m playproof.mesa", description=__doc__)
    parser.add_argument("model", help="such as mesa.examples:BoltzmannWealth")
    parser.add_argument("--watch", action="append", default=[], metavar="METHOD")
    arguments = parser.parse_args()
    serve(_maker(arguments.model, arguments.watch))


if __name__ == "__main__":
    _main()
