"""The census's things as the protocol's entities: their ids, their fields and their changes."""

from __future__ import annotations

import heapq
import re
from collections.abc import Callable
from itertools import compress
from operator import attrgetter, ne
from typing import Any

import pygame

from .._watches import plain
from ._census import Sprite, Thing
from ._facts import Facts
from ._shapes import RECTS, VECTORS, Box, attribute
from ._wire import Json

_BUILT_IN_KINDS = ("Sprite", "Rect", "Actor", "Object")
_MOST_FIELDS = 24
_MOST_PLAYERS = 3
_CHANGE_IN_PLACE = {*RECTS, *VECTORS, list}


def declare_kinds(facts: Facts) -> dict[str, list[str]]:
    """The fields of each kind.

    A class that is only a base is left out: counting its instances would always give 0.
    """

    def fields(name: str, seen: tuple[str, ...]) -> list[str]:
        bases = [it for it in facts.bases.get(name, []) if it not in seen]
        inherited = [field for base in bases for field in fields(base, (*seen, base))]
        return [*facts.fields.get(name, []), *inherited]

    bases = {base for name, its in facts.bases.items() for base in its if base != name}
    kinds: dict[str, list[str]] = {}
    for name in sorted({*facts.bases} - (bases - facts.called) | {*_BUILT_IN_KINDS}):
        found = dict.fromkeys(fields(name, (name,)))
        is_shown = [it not in ("x", "y", "z") and it[0] != "_" and not it.isupper() for it in found]
        kinds[name] = list(compress(found, is_shown))[:_MOST_FIELDS]
    return kinds


class _Entity:
    __slots__ = ("base", "batch", "born", "box", "fields", "id", "kind", "moved", "number", "thing")

    def __init__(self, thing: Thing, kind: str, base: str, number: int, batch: _Batch) -> None:
        self.thing, self.kind, self.base, self.number, self.batch = thing, kind, base, number, batch
        self.id = base if number == 1 else f"{base}_{number}"
        self.box: Box | None = None
        self.fields: Json = {}
        self.born = self.moved = 0
        """The steps at which it came, and last moved."""


class _Batch:
    """Entities that are read alike, so that C code can find the few that have changed."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.probe: Callable[[Any], Any] | None = attrgetter(*names) if names else None
        self.entities: list[_Entity] = []
        self.values: list[Any] = []
        self.states: list[Any] = []

    def changed(self) -> list[_Entity]:
        states = self.states
        try:
            now = list(map(self.probe, self.values)) if self.probe else self.values
            if now == states:
                return []
            places = list(compress(range(len(now)), map(ne, now, states)))
        except Exception:  # noqa: BLE001 - an attribute has gone, or can't be compared.
            self.states = [None] * len(states)
            return self.entities
        for place in places:
            state = now[place]
            states[place] = tuple(map(_kept, state)) if type(state) is tuple else _kept(state)
        return [self.entities[place] for place in places]


def _kept(value: Any) -> Any:
    if type(value) in _CHANGE_IN_PLACE:
        return value.copy()
    if type(value).__name__ == "ndarray":
        return None  # It can't be compared, so it is read at every frame.
    return pygame.Rect(tuple(value)) if hasattr(value, "topleft") else value


class Entities:
    """They are kept up at every frame, sent or not, so that skipping changes no id."""

    def __init__(self, kinds: dict[str, list[str]]) -> None:
        self.changes: list[Json] = []
        self.destroyed: list[str] = []
        self._kinds = kinds
        self._shown: dict[str, _Entity] = {}
        self._by_object: dict[int, _Entity] = {}
        self._batches: dict[tuple[str, ...], _Batch] = {}
        self._ids: set[str] = set()
        self._highest: dict[str, int] = {}
        self._freed: dict[str, list[int]] = {}
        self._step = 0
        self._births: dict[str, int] = {}
        """The step at which each id was last given out."""

    def body(self, id: str) -> Box | None:
        """That entity's box. A new level may make its player while a variable holds the old one,
        and so under another id."""
        base = re.sub(r"_\d+$", "", id) if "_" in id else id
        if base in _BUILT_IN_KINDS or not 1 < self._highest.get(base, 0) <= _MOST_PLAYERS:
            return self._shown[id].box if id in self._shown else None
        ids = [base, *(f"{base}_{it}" for it in range(2, self._highest.get(base, 0) + 1))]
        peers, named = [self._shown[it] for it in ids if it in self._shown], self._shown.get(id)
        heirs = [it for it in peers if not named or named.moved <= it.born < it.moved]
        heirs = [it for it in heirs if it.born > self._births.get(id, self._step)]
        chosen = heirs[0] if len(heirs) == 1 else named
        return chosen.box if chosen else None

    def placed(self, is_wanted: Callable[[type], bool]) -> list[tuple[Any, Box]]:
        shown = self._shown.values()
        return [
            (it.thing.value, it.box) for it in shown if is_wanted(type(it.thing.value)) and it.box
        ]

    def whole(self) -> list[Json]:
        return [_whole(it) for it in self._shown.values()]

    def update(self, gone: list[Thing], come: list[Thing]) -> None:
        self.changes, self.destroyed, self._step = [], [], self._step + 1
        added = self._exchange(gone, come) if gone or come else {}
        for batch in self._batches.values():
            for entity in batch.changed() if batch.entities else ():
                if entity.id not in added:
                    self._read(entity)

    def _exchange(self, gone: list[Thing], come: list[Thing]) -> dict[str, _Entity]:
        removed = [self._remove(thing) for thing in gone]
        added = {entity.id: entity for entity in map(self._add, come)}
        for entity in removed:
            heir = added.get(entity.id)
            if heir and heir.kind == entity.kind and entity.box:
                # As when a variable gets a new Rect at each frame.
                heir.box, heir.fields, self._shown[entity.id] = entity.box, entity.fields, heir
                heir.moved = entity.moved
            elif self._shown.pop(entity.id, None):
                self.destroyed.append(entity.id)
        for entity in added.values():
            self._read(entity)
        return added

    def _add(self, thing: Thing) -> _Entity:
        value = thing.value
        kind = next((it.__name__ for it in type(value).__mro__ if it.__name__ in self._kinds), "")
        kind = "Rect" if isinstance(value, RECTS) and not kind else kind or "Object"
        base = type(value).__name__
        if base in ("Rect", "FRect", "Actor", "SimpleNamespace"):
            base = plain(thing.name or base)
        fields = [it for it in self._kinds[kind] if _is_worth_watching(value, it)]
        names = (
            (*thing.shape.names, *fields)
            if thing.shape.names or not fields
            else ("topleft", "size", *fields)
        )
        names = tuple(_without_property(value, it) for it in names)
        # A class has a batch of its own, so that still tiles are not held up by what moves.
        key = (kind, *names)
        batch = self._batches.get(key) or self._batches.setdefault(key, _Batch(names))
        entity = _Entity(thing, kind, base, self._number(base), batch)
        while entity.id in self._ids:
            entity = _Entity(thing, kind, base, self._number(base), batch)
        self._ids.add(entity.id)
        entity.born = self._births[entity.id] = self._step
        self._by_object[id(value)] = entity
        batch.entities.append(entity)
        batch.values.append(value)
        batch.states.append(None)
        return entity

    def _number(self, base: str) -> int:
        if freed := self._freed.get(base):
            return heapq.heappop(freed)
        self._highest[base] = self._highest.get(base, 0) + 1
        return self._highest[base]

    def _remove(self, thing: Thing) -> _Entity:
        entity = self._by_object.pop(id(thing.value))
        batch = entity.batch
        place = batch.entities.index(entity)
        del batch.entities[place], batch.values[place], batch.states[place]
        self._ids.remove(entity.id)
        heapq.heappush(self._freed.setdefault(entity.base, []), entity.number)
        return entity

    def _read(self, entity: _Entity) -> None:
        value, before, old_fields = entity.thing.value, entity.box, entity.fields
        box = entity.box = entity.thing.shape.box(value)
        if box is None:
            if self._shown.pop(entity.id, None):
                self.destroyed.append(entity.id)
            return
        if names := self._kinds[entity.kind]:
            entity.fields = {name: _field(value, name) for name in names}
            # 0.0 after 0 is not sent as a change, so a whole frame must go on giving 0.
            entity.fields |= {it: old for it, old in old_fields.items() if old == entity.fields[it]}
        fields = entity.fields
        if before is None:
            self._shown[entity.id] = entity
            self.changes.append(_whole(entity))
            return
        change: Json = {"id": entity.id}
        if box[:2] != before[:2]:
            change["at"], entity.moved = (box[0], box[1], 0), self._step
        if box[2:] != before[2:]:
            change["size"] = box[2], box[3], 0
        if fields != old_fields:
            change["fields"] = {it: new for it, new in fields.items() if new != old_fields[it]}
        if len(change) > 1:
            self.changes.append(change)


def _without_property(value: Any, name: str) -> str:
    """pygame-ce keeps a sprite's `rect` and `image` behind properties, which are slow."""
    is_plain = getattr(type(value), name, None) is vars(Sprite).get(name, value)
    return f"_Sprite__{name}" if is_plain and hasattr(value, f"_Sprite__{name}") else name


def _is_worth_watching(value: Any, name: str) -> bool:
    if attribute(value, name) is None:
        return name in getattr(value, "__dict__", ())
    return _field(value, name) is not None


def _field(value: Any, name: str) -> Any:
    try:
        return plain(object.__getattribute__(value, name))
    except Exception:  # noqa: BLE001 - a property is the game's code.
        return None


def _whole(entity: _Entity) -> Json:
    x, y, width, height = entity.box or (0, 0, 0, 0)
    form = {"id": entity.id, "kind": entity.kind, "at": (x, y, 0), "size": (width, height, 0)}
    return form | {"fields": entity.fields} if entity.fields else form
