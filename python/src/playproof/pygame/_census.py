"""Finds the things that have a place, among all that the game's variables lead to.

It runs at every frame. Each holder remembers what it held, so that one comparison in C tells that
a group of a thousand tiles is as it was.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable
from operator import is_
from types import SimpleNamespace
from typing import Any

import pygame

from ._facts import Facts
from ._patches import put
from ._scopes import Scopes
from ._shapes import RECT, RECTS, Shape, attribute, shape_of

Sprite, Group = pygame.sprite.Sprite, pygame.sprite.AbstractGroup

_CONTAINERS = (list, tuple, set, frozenset, deque, dict)
_MOST_HOLDERS = 400
_MOST_CHILDREN = 64
_MOST_MEMBERS = 5000
_SHORT = 32

# The types that can't lead to a thing. It grows as they are met.
_barren: set[type] = {int, float, str, bool, type(None), type}


class Thing:
    """An object with a place, and how it is held."""

    def __init__(self, value: Any, shape: Shape, name: str) -> None:
        self.value, self.shape, self.name = value, shape, name
        self.named = self.listed = 0
        self.outline: Any = None
        self.home: _Holder | None = None
        """The container that it came in."""
        self.has_left = self.is_present = False


class _Holder:
    """A namespace or a container."""

    __slots__ = (
        "children",
        "contents",
        "has_names",
        "keys",
        "name",
        "read",
        "seen",
        "source",
        "things",
    )

    def __init__(self, source: Any, name: str, has_names: bool) -> None:
        self.source, self.name, self.has_names = source, name, has_names
        self.read: Callable[[Any], Collection[Any]] = _reader(source, has_names)
        self.keys: list[str] | None = None
        """Of a module, the variables that are worth reading."""
        self.forget()

    def forget(self) -> None:
        self.seen: list[Any] = []
        self.contents: dict[Any, Any] = {}
        self.things: dict[Any, list[Thing]] = {}
        self.children: dict[Any, _Holder] = {}


class Census:
    def __init__(self, scopes: Scopes, facts: Facts) -> None:
        self._scopes, self._facts = scopes, facts
        self._things: dict[int, Thing] = {}
        self._outlines: dict[int, Any] = {}
        """The rects of things, which a list of walls may hold too."""
        self._affected: dict[int, Thing] = {}
        self._killed: list[Any] = []
        self._active: list[_Holder] = []
        self._globals: dict[int, _Holder] = {}
        self._module_sizes: list[int] = []
        self._locals: dict[object, _Holder] = {}

    def install(self) -> None:
        kill = Sprite.kill

        def kill_and_tell(sprite: Any) -> None:
            self._killed.append(sprite)
            kill(sprite)

        put(Sprite, "kill", kill_and_tell)

    def is_killed(self, sprite: Any) -> bool:
        thing = self._things.get(id(sprite))
        return thing is not None and not thing.is_present

    def update(self) -> tuple[list[Thing], list[Thing]]:
        """The things that have gone since the last frame, and those that have come."""
        queue, visited, active = self._roots(), set(), []
        for holder in queue:
            if id(holder.source) not in visited:
                visited.add(id(holder.source))
                active.append(holder)
                now, seen = holder.read(holder.source), holder.seen
                if len(now) != len(seen) or not all(map(is_, now, seen)):
                    self._refresh(holder, now)
                if holder.children and len(queue) < _MOST_HOLDERS:
                    queue += holder.children.values()
        if active != self._active:
            kept = set(active)
            for holder in self._active:
                if holder not in kept:
                    for key in list(holder.things):
                        self._drop(holder, key, is_removal=False)
                    holder.forget()
            self._active = active
        return self._settle() if self._affected or self._killed else ([], [])

    def _roots(self) -> list[_Holder]:
        scopes = self._scopes
        sizes = [len(vars(it)) for it in scopes.modules.values()]
        if sizes != self._module_sizes:
            self._module_sizes = sizes
            self._find_globals()
        before, self._locals = self._locals, {}
        for frame, variables in zip(reversed(scopes.frames), reversed(scopes.locals)):
            key = frame if frame.f_code in self._locals else frame.f_code
            holder = self._locals[key] = before.get(key) or _Holder(variables, "", True)
            holder.source = variables
        return [*self._globals.values(), *self._locals.values()]

    def _find_globals(self) -> None:
        before, self._globals, facts = self._globals, {}, self._facts
        for module in self._scopes.modules.values():
            variables = vars(module)
            holder = before.get(id(module)) or _Holder(variables, "", True)
            holder.keys = keys = [
                name
                for name, value in variables.items()
                if not name.startswith("__")
                and (name in facts.changed or value is None or self._leads_on(value))
            ]
            holder.read = lambda it, keys=keys: _fertile(map(it.get, keys))  # type: ignore[misc]
            if keys:
                self._globals[id(module)] = holder
            for kind in variables.values():
                if isinstance(kind, type) and self._scopes.is_own_class(kind):
                    members = (it for name, it in vars(kind).items() if not name.startswith("_"))
                    if kind.__name__ in facts.changed or any(
                        it is None or self._leads_on(it) for it in members
                    ):
                        self._globals[id(kind)] = before.get(id(kind)) or _Holder(kind, "", True)

    def _leads_on(self, value: Any, depth: int = 0) -> bool:
        """Whether it is a thing, or may come to hold one."""
        kind = type(value)
        if kind in _barren:
            return False
        if issubclass(kind, _CONTAINERS):
            items = value.values() if isinstance(value, dict) else value
            if not items or (isinstance(value, dict) and depth == 0 and len(items) <= _SHORT):
                return not isinstance(value, (tuple, frozenset))
            sample = items if len(items) <= _SHORT else [it for it, _ in zip(items, range(4))]
            return depth < 3 and any(it is None or self._leads_on(it, depth + 1) for it in sample)
        if issubclass(kind, (Sprite, Group, SimpleNamespace, *RECTS)) or _is_actor(kind):
            return True
        if self._scopes.is_own_class(kind) and not issubclass(kind, (type, int, str, float)):
            return True
        _barren.add(kind)
        return False

    def _refresh(self, holder: _Holder, now: Collection[Any]) -> None:
        values, before = list(now), holder.contents
        if holder.has_names:
            contents = {it: value for it, value in _named(holder) if type(value) not in _barren}
        elif not (isinstance(holder.source, Group) or self._leads_on(values)):
            contents = {}
        elif set(map(type, values + holder.seen)) <= set(RECTS) and values == holder.seen:
            return  # The same walls, made anew.
        else:
            contents = dict(zip(map(id, values[:_MOST_MEMBERS]), values))
        holder.contents, holder.seen = contents, values
        for key in [it for it in before if it not in contents]:
            self._drop(holder, key, is_removal=True)
            holder.children.pop(key, None)
        for key in [it for it, value in contents.items() if before.get(it) is not value]:
            self._drop(holder, key, is_removal=True)
            self._add(holder, key, contents[key])

    def _add(self, holder: _Holder, key: Any, value: Any) -> None:
        child, facts = holder.children.pop(key, None), self._facts
        name = key if holder.has_names and not (key == "rect" and holder.name) else holder.name
        is_stale = name in facts.loop_variables and name not in facts.assigned and not holder.name
        if (
            is_stale
            or "dirty" in name.lower()
            or not self._leads_on(value, 0 if holder.has_names else 1)
        ):
            return
        is_tuple = type(value) is tuple and not holder.has_names
        if is_tuple and (rects := [it for it in value if isinstance(it, RECTS)]):
            # Such as a tile's picture and rect.
            holder.things[key] = [self._hold(holder, rects[0], RECT, name)]
            return
        is_container = isinstance(value, (Group, *_CONTAINERS))
        known = self._things.get(id(value))
        shape = None if is_container else known.shape if known else shape_of(value)
        if shape and not (shape is RECT and holder.has_names and self._is_part(holder, key)):
            holder.things[key] = [self._hold(holder, value, shape, name)]
        is_leaf = shape is RECT or (shape and not holder.has_names and not self._holds_more(value))
        if not is_leaf and (holder.has_names or len(holder.children) < _MOST_CHILDREN):
            has_names = not is_container or _is_record(value)
            if child and type(child.source) is type(value) and child.has_names == has_names:
                child.source = value
            else:
                child = _Holder(value, name or "_", has_names)
            holder.children[key] = child

    def _is_part(self, holder: _Holder, name: str) -> bool:
        """Whether a rect is only its owner's outline."""
        owner = self._things.get(id(holder.source))
        return bool(owner and (isinstance(owner.value, Sprite) or "rect" in name or "box" in name))

    def _holds_more(self, value: Any) -> bool:
        members = getattr(value, "__dict__", {}).values()
        return any(type(it) is list and self._leads_on(it) for it in members)

    def _hold(self, holder: _Holder, value: Any, shape: Shape, name: str) -> Thing:
        thing = self._things.get(id(value))
        if thing is None:
            thing = self._things[id(value)] = Thing(value, shape, name)
            if isinstance(outline := attribute(value, "rect"), RECTS):
                thing.outline = self._outlines[id(outline)] = outline
        if holder.has_names:
            if (
                not thing.named
                and not thing.is_present
                and name not in self._facts.assigned_in_loops
            ):
                thing.name = name
            thing.named += 1
        else:
            if not thing.listed and not thing.is_present and not thing.has_left:
                thing.home = holder
                if thing.name in self._facts.assigned_in_loops:
                    thing.name = name
                self._affected.pop(id(value), None)  # It takes the container's order.
            thing.listed += 1
            if thing.home is holder or isinstance(holder.source, Group):
                thing.has_left = False
        self._affected[id(value)] = thing
        return thing

    def _drop(self, holder: _Holder, key: Any, is_removal: bool) -> None:
        for thing in holder.things.pop(key, ()):
            if holder.has_names:
                thing.named -= 1
            else:
                thing.listed -= 1
                is_home = thing.home is holder or isinstance(holder.source, Group)
                thing.has_left |= is_removal and is_home
            self._affected[id(thing.value)] = thing

    def _settle(self) -> tuple[list[Thing], list[Thing]]:
        """A variable may still hold what was killed, or was taken out of its list."""
        for sprite in self._killed:
            if killed := self._things.get(id(sprite)):
                killed.has_left, self._affected[id(sprite)] = True, killed
        gone: list[Thing] = []
        come: list[Thing] = []
        for key, thing in self._affected.items():
            is_present = bool(thing.named or thing.listed)
            if not is_present:
                del self._things[key]
                self._outlines.pop(id(thing.outline), None)
            elif thing.shape is RECT and key in self._outlines:
                is_present = False
            elif thing.has_left:
                is_sprite = isinstance(thing.value, Sprite)
                is_present = _is_alive(thing.value) if is_sprite else thing.listed > 0
            if is_present != thing.is_present:
                thing.is_present = is_present
                (come if is_present else gone).append(thing)
        self._affected, self._killed = {}, []
        return gone, come


def _is_alive(sprite: Any) -> bool:
    """Games give `alive` meanings of their own, and forget to call `Sprite.__init__`."""
    try:
        return bool(Sprite.alive(sprite))
    except AttributeError:
        return False


def _is_actor(kind: type) -> bool:
    return any(it.__module__ == "pgzero.actor" for it in kind.__mro__)


def _is_record(value: Any) -> bool:
    return isinstance(value, dict) and len(value) <= _SHORT and all(type(it) is str for it in value)


def _fertile(values: Iterable[Any]) -> list[Any]:
    return [it for it in values if type(it) not in _barren]


def _reader(source: Any, has_names: bool) -> Callable[[Any], Collection[Any]]:
    if isinstance(source, dict):
        return (lambda it: _fertile(dict.values(it))) if has_names else dict.values
    if has_names:
        if hasattr(type(source), "__slots__") or not hasattr(source, "__dict__"):
            return lambda it: _fertile(attributes(it).values())
        return lambda it: _fertile(vars(it).values())
    if isinstance(source, pygame.sprite.GroupSingle):
        return pygame.sprite.GroupSingle.sprites  # type: ignore[no-any-return]
    if isinstance(source, Group):
        return lambda it: getattr(it, "spritedict", ())
    return lambda it: it


def _named(holder: _Holder) -> Iterable[tuple[Any, Any]]:
    source = holder.source
    if holder.keys is not None:
        return [(name, source.get(name)) for name in holder.keys]
    items = (source if isinstance(source, dict) else attributes(source)).items()
    return [it for it in items if type(it[0]) is str and not it[0].startswith("_Sprite__")]


def attributes(thing: Any) -> dict[str, Any]:
    """What an object or a class itself holds."""
    found = dict(getattr(thing, "__dict__", ()))
    for kind in type(thing).__mro__ if hasattr(type(thing), "__slots__") else ():
        slots = vars(kind).get("__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            if not name.startswith("__") and hasattr(thing, name):
                found[name] = getattr(thing, name)
    return found
