"""The game's variables as an insight lists them, each under a name that works as a watch."""

from __future__ import annotations

import contextlib
import enum
import re
from collections import Counter, deque
from collections.abc import Iterator
from types import FunctionType, GeneratorType, SimpleNamespace
from typing import Any, cast

import pygame

from .._watches import plain
from ._census import Group, Sprite, attributes
from ._facts import Facts
from ._scopes import Scopes
from ._shapes import RECTS, VECTORS, attribute, point
from ._wire import Json

_MOST_VALUES = 400
_MOST_OBJECTS = 600
_SHORT_LIST = 8
_SHORT_DICT = 32
_LONGEST_TEXT = 32
_SCALARS = {int, float, bool, str, type(None)}
_LOOK_FIRST = re.compile(
    r"player|hero|avatar|character|ship|\b(me|p1|ball|game|world|state)\b", re.IGNORECASE
)

Named = Iterator[tuple[str, Any]]


class Values:
    def __init__(self, scopes: Scopes, facts: Facts, scratch: str) -> None:
        self._scopes, self._facts, self._scratch = scopes, facts, scratch
        self._constants = {name for name in vars(pygame.locals) if name not in facts.assigned}

    def walk(self) -> Json:
        """Breadth first, but what is named like a player comes first, and items of lists last."""
        values: Json = {}
        visited: dict[int, Any] = {}
        queue: deque[Named] = deque(self._roots())
        items: deque[Named] = deque()
        while (queue or items) and len(values) < _MOST_VALUES:
            for name, value in _as_far_as_possible((queue or items).popleft()):
                kind = type(value)
                if kind in _SCALARS or isinstance(value, enum.Enum) or _is_numpy(value, 0):
                    if kind is not str or self._is_short(value):
                        values[name] = _scalar(value)
                    continue
                is_new = id(value) not in visited or kind is tuple
                inside = self._inside(name, value) if is_new else None
                if inside is None:
                    continue
                visited[id(value)] = value
                words = f"{name.rpartition('.')[2]} {kind.__name__}"
                if _LOOK_FIRST.search(words) or issubclass(kind, (*RECTS, *VECTORS)):
                    queue.appendleft(inside)
                elif len(visited) < _MOST_OBJECTS:
                    (items if name.endswith("]") else queue).append(inside)
        return values

    def _is_short(self, text: str) -> bool:
        return len(text) <= _LONGEST_TEXT and self._scratch[:8] not in text

    def _roots(self) -> list[Named]:
        """Outermost first, since those names last longest."""
        scopes = self._scopes
        script, *others = scopes.modules.items()
        nearer = [*scopes.locals, vars(script[1])]
        roots = [self._variables(scope, nearer[:place]) for place, scope in enumerate(nearer)]
        named = [(name, it) for name, it in others if all(map(str.isidentifier, name.split(".")))]
        return roots[::-1] + [self._members(f"{name}.", vars(it), True) for name, it in named]

    def _variables(self, scope: dict[str, Any], nearer: list[dict[str, Any]]) -> Named:
        is_script = scope.get("__name__") == "__main__"
        for name, value in self._members("", scope, is_script):
            rivals = [it[name] for it in nearer if name in it]
            if not rivals or rivals[0] is value:
                yield name, value
            elif is_script:
                yield f"__main__.{name}", value
            elif self._scopes.is_own_class(type(value)):
                # A watch looks further out for an attribute that the nearer ones lack.
                for member, inner in self._members("", attributes(value), False):
                    if not any(hasattr(it, member) for it in rivals):
                        yield f"{name}.{member}", inner

    def _members(self, prefix: str, members: Any, is_module: bool) -> Named:
        facts = self._facts
        for name, value in list(members.items()):
            if type(name) is not str or name in self._constants or not name.isidentifier():
                continue
            if name.startswith(("__", "_Sprite__")):
                continue
            is_plain = is_module and type(value) in _SCALARS and name not in facts.loop_variables
            is_plain = is_plain and not facts.has("globals", "setattr")
            is_constant = (name.isupper() or is_plain) and name not in facts.changed
            # A player that only moves sideways still has a y.
            is_constant = is_constant and not (
                name.endswith("y") and f"{name[:-1]}x" in facts.changed
            )
            if is_constant and not self._is_object(value):
                continue
            is_leftover = name in facts.loop_variables and name not in facts.assigned
            if not (is_leftover and (is_module or not prefix) and type(value) not in _SCALARS):
                yield prefix + name, value

    def _is_object(self, value: Any) -> bool:
        if isinstance(value, (Sprite, Group, SimpleNamespace, *RECTS, *VECTORS)):
            return True
        return self._scopes.is_own_class(type(value)) and not isinstance(value, enum.Enum)

    def _inside(self, name: str, value: Any) -> Named | None:
        if isinstance(value, (*RECTS, *VECTORS)) or type(value).__module__ == "pgzero.actor":
            return iter([(f"{name}.x", value.x), (f"{name}.y", value.y)])
        if isinstance(value, (Group, list, tuple, deque, set, frozenset, dict)):
            return self._contents(name, value)
        if isinstance(value, type):
            is_own = self._scopes.is_own_class(value) and not issubclass(value, (enum.Enum, tuple))
            return self._members(f"{name}.", vars(value), False) if is_own else None
        if self._is_object(value):
            return self._members(f"{name}.", attributes(value), False)
        if isinstance(value, FunctionType):
            return self._closure(name, value) if value.__closure__ else None
        if isinstance(value, GeneratorType) and value.gi_frame:
            variables = value.gi_frame.f_locals.items()
            return ((f"{name}.gi_frame.f_locals[{key!r}]", it) for key, it in variables)
        if _is_numpy(array := cast(Any, value), 1) and len(array) <= _SHORT_LIST:
            return ((f"{name}[{place}]", it) for place, it in enumerate(array.tolist()))
        return None

    def _closure(self, name: str, function: FunctionType) -> Named:
        if function.__module__ in self._scopes.modules:
            cells = zip(function.__code__.co_freevars, function.__closure__ or ())
            for place, (variable, cell) in enumerate(cells):
                is_listed = any(variable in it for it in self._scopes.locals)
                if not is_listed and variable != "__class__" and "empty" not in repr(cell):
                    yield f"{name}.__closure__[{place}].cell_contents", cell.cell_contents

    def _contents(self, name: str, container: Any) -> Named:
        is_group = isinstance(container, Group)
        items = container.sprites() if is_group else container
        if not isinstance(container, tuple):
            yield f"len({name})", len(items)
        if self._scopes.is_own_class(type(container)) and not is_group:
            yield from self._members(f"{name}.", attributes(container), False)
        if isinstance(items, dict):
            for place, (key, value) in enumerate(
                items.items() if len(items) <= _SHORT_DICT else ()
            ):
                if type(key) in (str, int):
                    yield f"{name}[{key!a}]", value
                else:
                    yield f"list({name}.values())[{place}]", value
        elif isinstance(items, (set, frozenset)):
            if len(items) <= _SHORT_DICT:
                texts = sorted(it for it in items if type(it) is str and self._is_short(it))
                yield from ((f"{it!a} in {name}", True) for it in texts)
            yield from sorted(self._rare(name, items), key=lambda it: it[0])
        elif len(items) <= _SHORT_LIST and not is_group:
            yield from ((f"{name}[{place}]", it) for place, it in enumerate(items))
        else:
            yield from self._rare(name, items)
            listed = f"{name}.sprites()" if is_group else name
            if len(items) <= _SHORT_LIST:
                yield from ((f"{listed}[{place}]", it) for place, it in enumerate(items))
            elif point(items[0]) or isinstance(items[0], RECTS):
                # The head of a snake is at one of the ends.
                yield from ((f"{listed}[{place}]", items[place]) for place in (0, -1))
            elif isinstance(rect := attribute(items[0], "rect"), RECTS):
                # Where the world scrolls past the player, only its tiles tell how far it has come.
                yield f"{listed}[0].rect", rect

    def _rare(self, name: str, items: Any) -> Named:
        """The one player among many sprites, by a name that outlasts the others."""
        for kind, count in Counter(map(type, items)).items():
            if count == 1 and (self._scopes.is_own_class(kind) or issubclass(kind, Sprite)):
                expression = f"next(it for it in {name} if type(it).__name__ == {kind.__name__!a})"
                yield expression, next(it for it in items if type(it) is kind)


def _as_far_as_possible(members: Named) -> Named:
    """A container of the game's own may raise anything."""
    with contextlib.suppress(Exception):
        yield from members


def _is_numpy(value: Any, dimensions: int) -> bool:
    return type(value).__module__ == "numpy" and getattr(value, "ndim", None) == dimensions


def _scalar(value: Any) -> Any:
    try:
        return plain(value)
    except TypeError:
        return None
