"""The game's variables as an insight lists them, each under a name that works as a watch."""

from __future__ import annotations

import contextlib
import enum
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import compress
from types import FunctionType, GeneratorType, SimpleNamespace
from typing import Any, NamedTuple, Optional

import pygame

from .._watches import plain
from ._census import Group, Sprite, attributes
from ._facts import Facts
from ._namespaces import Members, Namespaces
from ._scopes import Scopes
from ._shapes import RECTS, VECTORS, attribute, point
from ._wire import Json

_MOST_VALUES = 400
_MOST_OBJECTS = 600
_MOST_LAYOUTS = 4000
_SHORT_LIST = 8
_SHORT_DICT = 32
_LONGEST_TEXT = 32
_NUMBERS = (int, float, bool)
_LOOK_FIRST = re.compile(
    r"player|hero|avatar|character|ship|\b(me|p1|ball|game|world|state)\b", re.IGNORECASE
)

Opener = Callable[[str, Any], Optional[Members]]


class _Layout(NamedTuple):
    """How to list members of certain names and types. With it, C code does most of the work."""

    numbers: list[str]
    is_number: list[bool]
    scalars: list[tuple[int, str]]
    holders: list[tuple[int, str, Opener, bool]]
    """The last says whether it is looked into first."""


class Values:
    def __init__(self, scopes: Scopes, facts: Facts, scratch: str) -> None:
        self._scopes, self._scratch = scopes, scratch[:8]
        self._namespaces = Namespaces(scopes, facts, self._is_object)
        self._layouts: dict[tuple[Any, ...], _Layout] = {}

    def walk(self) -> Json:
        """Breadth first, but what is named like a player comes first, and items of lists last."""
        numbers: Json = {}
        others: Json = {}
        visited: dict[int, Any] = {}
        roots = self._namespaces.roots()
        queue: deque[tuple[str, Any, Opener]] = deque(("", it, _as_given) for it in roots)
        items: deque[tuple[str, Any, Opener]] = deque()
        while (queue or items) and len(numbers) + len(others) < _MOST_VALUES:
            name, holder, look_inside = (queue or items).popleft()
            try:
                members = look_inside(name, holder)
            except Exception:  # noqa: BLE001, S112 - a container of the game's may raise anything.
                continue
            if members is None:
                continue
            layout, values = self._layout(members), members[2]
            numbers.update(zip(layout.numbers, compress(values, layout.is_number)))
            for place, name in layout.scalars:
                if type(value := values[place]) is not str or self._is_short(value):
                    others[name] = _scalar(value)
            for place, name, opener, is_first in layout.holders:
                if id(value := values[place]) not in visited or type(value) is tuple:
                    visited[id(value)] = value
                    if is_first:
                        queue.appendleft((name, value, opener))
                    elif len(visited) < _MOST_OBJECTS:
                        (items if name[-1] == "]" else queue).append((name, value, opener))
        return _within_range(numbers) | others

    def _layout(self, members: Members) -> _Layout:
        prefix, names, values = members
        key = (prefix, *names, *map(type, values))
        layout = self._layouts.get(key)
        if layout is None:
            if len(self._layouts) >= _MOST_LAYOUTS:
                self._layouts.clear()
            layout = self._layouts[key] = _Layout([], [], [], [])
            for place, (last, kind) in enumerate(zip(names, map(type, values))):
                is_listed = not prefix.endswith(".") or self._namespaces.is_member(last, kind)
                layout.is_number.append(is_listed and kind in _NUMBERS)
                name = f"{prefix}{last}"
                if layout.is_number[-1]:
                    layout.numbers.append(name)
                elif is_listed and _is_scalar(kind):
                    layout.scalars.append((place, name))
                elif is_listed and (opener := self._opener(kind)):
                    words = f"{name.rpartition('.')[2]} {kind.__name__}"
                    is_first = bool(_LOOK_FIRST.search(words)) or opener is _place
                    layout.holders.append((place, name, opener, is_first))
        return layout

    def _is_short(self, text: str) -> bool:
        return len(text) <= _LONGEST_TEXT and self._scratch not in text

    def _is_object(self, kind: type) -> bool:
        if issubclass(kind, (Sprite, Group, SimpleNamespace, *RECTS, *VECTORS)):
            return True
        return self._scopes.is_own_class(kind) and not issubclass(kind, enum.Enum)

    def _opener(self, kind: type) -> Opener | None:
        if issubclass(kind, (*RECTS, *VECTORS)) or kind.__module__ == "pgzero.actor":
            return _place
        if issubclass(kind, (Group, list, tuple, deque, set, frozenset, dict)):
            return lambda name, it: _as_members(self._contents(name, it))
        if issubclass(kind, type):
            return self._namespaces.of_class
        if self._is_object(kind):
            return _attributes
        if kind is FunctionType:
            return lambda name, it: it.__closure__ and _as_members(self._closure(name, it))
        if kind is GeneratorType:
            return _generator
        return _array if (kind.__module__, kind.__name__) == ("numpy", "ndarray") else None

    def _closure(self, name: str, function: FunctionType) -> Iterator[tuple[str, Any]]:
        if function.__module__ in self._scopes.modules:
            cells = zip(function.__code__.co_freevars, function.__closure__ or ())
            for place, (variable, cell) in enumerate(cells):
                is_listed = any(variable in it for it in self._scopes.locals)
                if not is_listed and variable != "__class__" and "empty" not in repr(cell):
                    yield f"{name}.__closure__[{place}].cell_contents", cell.cell_contents

    def _contents(self, name: str, container: Any) -> Iterator[tuple[str, Any]]:
        is_group = isinstance(container, Group)
        items = container.sprites() if is_group else container
        if not isinstance(container, tuple):
            yield f"len({name})", len(items)
        if not is_group and self._scopes.is_own_class(type(container)):
            for member, value in attributes(container).items():
                if self._namespaces.is_member(member, type(value)):
                    yield f"{name}.{member}", value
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
            if items and type(items[0]) is not pygame.Surface:
                yield from [(f"{name}[{place}]", it) for place, it in enumerate(items)]
        elif items:
            yield from self._rare(name, items)
            listed = f"{name}.sprites()" if is_group else name
            if len(items) <= _SHORT_LIST:
                yield from [(f"{listed}[{place}]", it) for place, it in enumerate(items)]
            elif isinstance(rect := attribute(items[0], "rect"), RECTS):
                # Where the world scrolls past the player, only its tiles tell how far it has come.
                yield f"{listed}[0].rect", rect
            elif isinstance(items[0], RECTS) or point(items[0]):
                # The head of a snake is at one of the ends.
                yield from ((f"{listed}[{place}]", items[place]) for place in (0, -1))

    def _rare(self, name: str, items: Any) -> Iterator[tuple[str, Any]]:
        """The one player among many sprites, by a name that outlasts the others."""
        kinds = list(map(type, items))
        if len(kinds) > 1 and kinds.count(kinds[0]) == len(kinds):
            return
        for kind, count in Counter(kinds).items():
            if count == 1 and (self._scopes.is_own_class(kind) or issubclass(kind, Sprite)):
                expression = f"next(it for it in {name} if type(it).__name__ == {kind.__name__!a})"
                yield expression, next(it for it in items if type(it) is kind)


def _as_given(_: str, members: Members) -> Members:
    return members


def _as_members(named: Iterable[tuple[str, Any]]) -> Members:
    pairs = dict(named)
    return "", list(pairs), list(pairs.values())


def _place(name: str, value: Any) -> Members:
    return name + ".", "xy", (value.x, value.y)


def _attributes(name: str, value: Any) -> Members:
    members = attributes(value)
    return name + ".", list(members), list(members.values())


def _generator(name: str, value: Any) -> Members:
    variables = value.gi_frame.f_locals.items() if value.gi_frame else ()
    return _as_members((f"{name}.gi_frame.f_locals[{key!r}]", it) for key, it in variables)


def _array(name: str, array: Any) -> Members | None:
    if array.ndim != 1 or len(array) > _SHORT_LIST:
        return None
    return _as_members((f"{name}[{place}]", it) for place, it in enumerate(array.tolist()))


def _is_scalar(kind: type) -> bool:
    is_numpy = kind.__module__ == "numpy" and any(it.__name__ == "generic" for it in kind.__mro__)
    return kind in (str, type(None)) or issubclass(kind, enum.Enum) or is_numpy


def _within_range(numbers: Json) -> Json:
    with contextlib.suppress(OverflowError):
        if sum(map(abs, numbers.values())) < 1 << 63:
            return numbers
    return {name: plain(it) for name, it in numbers.items()}


def _scalar(value: Any) -> Any:
    try:
        return plain(value)
    except TypeError:
        return None
