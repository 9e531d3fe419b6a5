"""Agents as entities. Their fields are found in the source, since none has run at `hello`."""

import ast
import contextlib
from typing import Any

from playproof._game import Json
from playproof._watches import plain
from playproof.pygame._facts import last_name
from playproof.pygame._sources import Sources

_AGENT = "Agent"
_BEHAVIOURS = ("Behaviour", "State")
_BUILT_IN = {"x", "y", "z", "id", "kind", "alive", "destroyed", "in_sight"}


class Entities:
    """A field is an agent's attribute, an entry of its knowledge, or `Behaviour_attribute`."""

    def __init__(self, sources: Sources) -> None:
        nodes = [node for _, tree in sources.files.values() for node in ast.walk(tree)]
        classes = [it for it in nodes if isinstance(it, ast.ClassDef)]
        self._bases = {it.name: [last_name(base) for base in it.bases] for it in classes}
        own: dict[str, list[str]] = {}
        for node in classes:
            own.setdefault(node.name, []).extend(_attributes(node))

        def inherited(name: str) -> list[str]:
            return [it for base in self._lineage(name) for it in own.get(base, [])]

        shared = [name for node in nodes for name in _set_from_outside(node)]
        for name in own:
            lineage = self._lineage(name)
            if any(it.endswith(_BEHAVIOURS) for it in lineage if it not in own):
                states = ["current_state"] * ("FSMBehaviour" in lineage)
                shared += [f"{name}.{it}" for it in inherited(name) + states]
        agents = [it for it in own if self._is_agent(it)]
        self._names = {it: list(dict.fromkeys(inherited(it) + shared)) for it in [*agents, _AGENT]}
        self._behaviours: dict[int, Json] = {}

    def _lineage(self, name: str) -> list[str]:
        lineage = [name]
        for kind in lineage:
            lineage += [it for it in self._bases.get(kind, []) if it not in lineage]
        return lineage

    def _is_agent(self, name: str) -> bool:
        return any(it.endswith(_AGENT) for it in self._lineage(name)[1:])

    def kinds(self) -> Json:
        return {
            kind: {
                "fields": {"alive": "bool"} | dict.fromkeys(map(_field, names), "any"),
                "has_position": False,
                "extends": [
                    it
                    for it in dict.fromkeys([*self._lineage(kind), _AGENT])
                    if it in self._names and it != kind
                ],
            }
            for kind, names in self._names.items()
        }

    def note(self, agent: Any, behaviour: Any) -> None:
        """SPADE forgets a behaviour when it ends, which may be in the step that it began in."""
        known = self._behaviours.setdefault(id(agent), {})
        known[type(behaviour).__name__] = behaviour

    def entity(self, name: str, agent: Any) -> Json:
        kind = next(it.__name__ for it in type(agent).__mro__ if it.__name__ in self._names)
        fields = {"alive": agent.is_alive()}
        for field in self._names[kind]:
            # What can't be read now, or is no plain value, is missing.
            with contextlib.suppress(Exception):
                fields[_field(field)] = plain(self._read(agent, field))
        return {"id": name, "kind": kind, "fields": fields}

    def _read(self, agent: Any, field: str) -> Any:
        if field in agent._values:
            return agent._values[field]
        owner, _, name = field.rpartition(".")
        return getattr(self._behaviours[id(agent)][owner] if owner else agent, name)


def _field(name: str) -> str:
    return name.replace(".", "_") + "_" * (name in _BUILT_IN)


def _is_stored(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)


def _attributes(kind: ast.ClassDef) -> list[str]:
    names = []
    for member in kind.body:
        if isinstance(member, ast.FunctionDef | ast.AsyncFunctionDef):
            stored: list[Any] = [it for it in ast.walk(member) if _is_stored(it)]
            names += [it.attr for it in stored if last_name(it.value) == "self"]
            names += [member.name] * ("property" in map(last_name, member.decorator_list))
        elif isinstance(member, ast.Assign | ast.AnnAssign):
            targets = member.targets if isinstance(member, ast.Assign) else [member.target]
            names += [it.id for it in targets if isinstance(it, ast.Name)]
    return [it for it in names if not it.startswith("_")]


def _set_from_outside(node: Any) -> list[str]:
    """As by `self.agent.stock = 3`, `shop.stock = 3` or `self.set("stock", 3)`."""
    if _is_stored(node) and last_name(node.value) != "self":
        return [node.attr] * (not node.attr.startswith("_"))
    if isinstance(node, ast.Call) and last_name(node.func) == "set" and len(node.args) == 2:
        key = getattr(node.args[0], "value", None)
        return [key] if isinstance(key, str) and key.isidentifier() else []
    return []
