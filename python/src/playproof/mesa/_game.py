"""A Mesa model as a game."""

import enum
import inspect
from collections.abc import Callable, Iterable
from typing import Any

import mesa

from playproof import Command, Game
from playproof._game import AdapterError, Json
from playproof._seeds import seed_globals
from playproof.mesa import _clock, _values
from playproof.mesa._reporters import Reporters, unnoticed
from playproof.mesa._writes import WRITES

_OBSERVER = "observer"


class MesaGame(Game):
    """The model's agents as entities, and its reporters as the game's fields.

    Mesa's agents don't send messages: they change one another. Whatever one of the `watched`
    methods writes to another agent is reported as an `inform`.
    """

    def __init__(self, make: Callable[[int], Any], watched: Iterable[str] = ()) -> None:
        self.make, self.watched = make, list(watched)
        _clock.hear_of_simulators()
        self._start(0)
        present = list(dict.fromkeys(type(agent) for agent in self.model.agents))
        classes = [*present, *_classes_to_come(self.model, present)]
        for name in self.watched:
            if not any(inspect.isfunction(inspect.getattr_static(it, name, 0)) for it in classes):
                raise AdapterError(f"no agent has a method `{name}` to watch")
        # Events that a model schedules as it is made hold the methods as they are then.
        self._watch(classes)
        with unnoticed(self.model):
            self.description = {
                "name": type(self.model).__name__,
                "agents": [_OBSERVER],
                "game_fields": _values.declare([self._figures()]),
                "kinds": self._declare_kinds(classes),
                "messaging": {"delivers": True},
                "reusable": True,
                "configurable": True,
            }

    def _declare_kinds(self, classes: list[type]) -> Json:
        samples: dict[str, list[Json]] = {}
        for agent in self.model.agents:
            values = self._values_of(agent) | _values.place(agent)[1]
            samples.setdefault(type(agent).__name__, []).append(values)
        kinds: Json = {}
        for kind in dict.fromkeys(it for own in [*classes, mesa.Agent] for it in _lineage(own)):
            lineage = list(dict.fromkeys(it.__name__ for it in _lineage(kind)))
            examples = samples.get(kind.__name__)
            if examples is None:
                # Its agents will be most like those of its nearest parent.
                alike = next((samples[it] for it in lineage if it in samples), [])
                names = ["unique_id", *_values.names_in(kind), *self._reporters.of_agents(kind)]
                examples = [*alike, dict.fromkeys(names)]
            declared = {
                "fields": _values.declare(examples) | {_values.HAS_POSITION: "bool"},
                "moves": True,
                "has_position": {"if": _values.HAS_POSITION},
                "extends": lineage[1:],
            }
            kinds.setdefault(kind.__name__, declared)
        return kinds

    def _watch(self, classes: Iterable[type]) -> None:
        if self.watched:
            WRITES.watch(classes, self.watched)

    def _start(self, seed: int) -> None:
        seed_globals(seed)
        self.model = self.make(seed)
        self._clock, self._reporters = _clock.Clock(self.model), Reporters(self.model)
        self._sent: list[Json] = []
        self._arriving: list[Json] = []
        self._shown: set[str] = set()
        WRITES.take()

    def reset(self, seed: int) -> None:
        self._start(seed)

    def deliver(self, messages: list[Json]) -> None:
        self._arriving = messages

    def step(self, commands: dict[str, Command]) -> None:
        self._watch(self.model.agent_types)
        while self._arriving:
            self._obey(self._arriving.pop(0))
        self._clock.advance()
        self._report_writes()

    def _obey(self, request: Json) -> None:
        """Carries out `Set(attribute = value)` or `Call(method = "name", argument = value)`."""
        agent = next((it for it in self.model.agents if _id(it) == request["receiver"]), None)
        content = request.get("content")
        fields = dict(content) if isinstance(content, dict) else {}
        action = fields.pop("type", None) if request["performative"] == "request" else None
        if agent is None:
            answer = "failure"
        elif (action == "Call" and _call(agent, fields)) or (
            action == "Set" and _set(agent, fields)
        ):
            answer = "inform"
        else:
            answer = "not-understood"
        self._report_writes()
        reply = {key: request[key] for key in ("conversation", "protocol") if key in request}
        names = {"sender": request["receiver"], "receiver": request["sender"]}
        self._sent.append(reply | names | {"performative": answer})

    def _report_writes(self) -> None:
        for writer, method, agent, name in WRITES.take():
            if isinstance(writer, mesa.Agent) and isinstance(agent, mesa.Agent):
                content = {"type": method, "attribute": name}
                names = {"sender": _id(writer), "receiver": _id(agent)}
                self._sent.append(names | {"performative": "inform", "content": content})

    def _figures(self) -> Json:
        return _values.attributes(self.model) | self._reporters.of_the_model()

    def _values_of(self, agent: Any) -> Json:
        reporters = self._reporters.of_agents(type(agent)).items()
        return {name: _values.attempt(it, agent) for name, it in reporters} | (
            _values.attributes(agent)
        )

    def _entity(self, agent: Any) -> Json:
        kinds = self.description["kinds"]
        kind = next(it.__name__ for it in type(agent).__mro__ if it.__name__ in kinds)
        at, whereabouts = _values.place(agent)
        fields = _values.fields(whereabouts | self._values_of(agent), kinds[kind]["fields"])
        fields[_values.HAS_POSITION] = at is not None
        return {"id": _id(agent), "kind": kind, "fields": fields} | ({"at": at} if at else {})

    def observe(self) -> Json:
        with unnoticed(self.model):
            entities = [self._entity(agent) for agent in self.model.agents]
            fields = _values.fields(self._figures(), self.description["game_fields"])
        was, self._shown = self._shown, {entity["id"] for entity in entities}
        messages, self._sent = self._sent, []
        return {
            "over": not self.model.running,
            "won": fields.get("won_") is True,
            "fields": fields,
            "agents": {_OBSERVER: {"entities": entities, "destroyed": sorted(was - self._shown)}},
            "messages": messages,
        } | ({} if self._clock.time is None else {"time": self._clock.time})


def _id(agent: Any) -> str:
    return f"{type(agent).__name__}-{agent.unique_id}"


def _lineage(kind: type) -> list[type]:
    """The class, and then the classes of agent that it is made from."""
    return [it for it in kind.__mro__ if issubclass(it, mesa.Agent)]


def _classes_to_come(model: Any, present: list[type]) -> list[type]:
    """The model's classes of agent that have none yet, and that no present class is made from."""
    home = type(model).__module__.rpartition(".")[0] + "."
    found: list[Any] = [mesa.Agent]
    for kind in found:
        found += [it for it in kind.__subclasses__() if it not in found]
    return [
        kind
        for kind in found
        if (not kind.__module__.startswith("mesa.") or kind.__module__.startswith(home))
        and not any(issubclass(it, kind) for it in present)
    ]


def _call(agent: Any, arguments: Json) -> bool:
    name = str(arguments.pop("method", "_"))
    method = None if name.startswith("_") else getattr(agent, name, None)
    if not callable(method):
        return False
    try:
        inspect.signature(method).bind(**arguments)
    except TypeError:
        return False
    method(**arguments)
    return True


def _set(agent: Any, values: Json) -> bool:
    attributes, new = _values.attributes(agent), {}
    for name, value in values.items():
        old, member = attributes.get(name), getattr(type(agent), name, None)
        is_read_only = isinstance(member, property) and member.fset is None
        is_field = name in attributes and (old is None or _values.plain(old) is not None)
        if is_read_only or not is_field:
            return False
        if isinstance(old, enum.Enum) and value not in type(old).__members__:
            return False
        new[name] = type(old)[value] if isinstance(old, enum.Enum) else value
    for name, value in new.items():
        setattr(agent, name, value)
    return True
