"""Where an object of the game is, and how large, by the usual ways of keeping that."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from typing import Any, NamedTuple

import pygame

RECTS: tuple[Any, ...] = (pygame.Rect, getattr(pygame, "FRect", pygame.Rect))
VECTORS: tuple[Any, ...] = (pygame.Vector2, pygame.Vector3)

Box = tuple[float, float, float, float]
"""The centre's x and y, the width and the height."""

_RECT_NAMES = ("rect", "hitbox", "hit_rect", "_rect")
_POINT_NAMES = ("pos", "position", "center", "centre", "location", "loc")
_PAIR_NAMES = (("x", "y"), ("pos_x", "pos_y"), ("x_pos", "y_pos"), ("xpos", "ypos"), ("px", "py"))
_SIZE_NAMES = (("width", "height"), ("w", "h"))


class Shape(NamedTuple):
    names: tuple[str, ...]
    """The attributes that the box depends on."""
    read: Callable[[Any], Box]

    def box(self, thing: Any) -> Box | None:
        try:
            box = self.read(thing)
            return box if math.isfinite(sum(box)) else None
        except Exception:  # noqa: BLE001 - a property is the game's code.
            return None


def _of_rect(rect: Any) -> Box:
    x, y, width, height = rect
    return x + width / 2, y + height / 2, abs(width), abs(height)


def _in_rect(name: str) -> Shape:
    return Shape((name,), lambda thing: _of_rect(getattr(thing, name)))


RECT = Shape((), _of_rect)
_POINT = Shape((), lambda it: (*_xy(it), 0, 0))
_IN_RECT = {name: _in_rect(name) for name in _RECT_NAMES}


def shape_of(thing: Any) -> Shape | None:
    if isinstance(thing, RECTS):
        return RECT
    for name in _RECT_NAMES:
        value = attribute(thing, name)
        if isinstance(value, RECTS) or type(value).__name__ == "ZRect":
            return _IN_RECT[name]
    # What can be added is a vector of the game's own.
    if not hasattr(type(thing), "__add__"):
        for pair in _PAIR_NAMES:
            if _are_numbers(thing, pair):
                return _at_point(thing, pair)
        for name in _POINT_NAMES:
            if point(attribute(thing, name)):
                return _at_point(thing, (name,))
    return _IN_RECT["rect"] if isinstance(thing, pygame.sprite.Sprite) else None


def box_of(value: Any) -> Box | None:
    """The box of whatever a `player` watch gives."""
    if isinstance(value, (list, tuple)) and point(value):
        return _POINT.box(value)
    if isinstance(value, dict):
        value = value.get("rect") or value.get("pos") or (value.get("x"), value.get("y"))
    shape = shape_of(value) or (_POINT if point(value) else None)
    return shape.box(value) if shape else None


def attribute(thing: Any, name: str) -> Any:
    """It leaves `__getattr__` alone, which may make things up."""
    try:
        return object.__getattribute__(thing, name)
    except Exception:  # noqa: BLE001 - a property is the game's code.
        return None


def point(value: Any) -> bool:
    if isinstance(value, (tuple, list)) or type(value).__name__ == "ndarray":
        is_flat = getattr(value, "ndim", 1) == 1
        return is_flat and len(value) in (2, 3) and all(map(_is_number, value))
    return isinstance(value, VECTORS) or _are_numbers(value, ("x", "y"))


def _xy(value: Any) -> tuple[float, float]:
    x, y = (value.x, value.y) if hasattr(value, "x") else (value[0], value[1])
    return float(x), float(y)


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float, numbers.Real)) and not isinstance(value, bool)


def _are_numbers(thing: Any, names: tuple[str, ...]) -> bool:
    return all(_is_number(attribute(thing, name)) for name in names)


def _at_point(thing: Any, place: tuple[str, ...]) -> Shape:
    """A point is a circle's centre, and otherwise the top left corner, as pygame draws them."""
    sizes, is_round = _size_names(thing)
    offset = 0 if is_round or place[0].startswith("cent") else 0.5

    def read(thing: Any) -> Box:
        where = [getattr(thing, name) for name in place]
        x, y = _xy(where if len(where) == 2 else where[0])
        size = [getattr(thing, name) for name in sizes] or [0]
        if isinstance(size[0], pygame.Surface):
            size = size[0].get_size()
        elif not _is_number(size[0]):
            size = _xy(size[0])  # type: ignore[assignment]
        width, height = (abs(float(it)) * (2 if is_round else 1) for it in (size[0], size[-1]))
        return x + width * offset, y + height * offset, width, height

    inner = attribute(thing, place[0])
    # A vector of the game's own can't be copied and compared, but its parts can.
    is_own_vector = len(place) == 1 and hasattr(inner, "x") and not isinstance(inner, VECTORS)
    return Shape(((f"{place[0]}.x", f"{place[0]}.y") if is_own_vector else place) + sizes, read)


def _size_names(thing: Any) -> tuple[tuple[str, ...], bool]:
    for pair in _SIZE_NAMES:
        if _are_numbers(thing, pair):
            return pair, False
    if _are_numbers(thing, ("radius",)):
        return ("radius",), True
    if _are_numbers(thing, ("size",)) or point(attribute(thing, "size")):
        return ("size",), False
    images = [it for it in ("image", "img") if isinstance(attribute(thing, it), pygame.Surface)]
    return tuple(images[:1]), False
