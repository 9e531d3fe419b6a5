"""A test file's `watch` lines, as Python. It needs only the standard library of Python 3.9."""

from __future__ import annotations

import ast
import enum
import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

SPECIAL = ("won", "over", "player")

Scope = Mapping[str, Any]


class BadWatch(Exception):
    """A watch that is no Python expression."""


class Watch:
    """One expression."""

    def __init__(self, name: str, expression: str) -> None:
        try:
            tree = ast.parse(expression.strip(), mode="eval")
            self._code = compile(tree, f"<watch {name}>", "eval")
        except (SyntaxError, ValueError) as error:
            cause = getattr(error, "msg", error)
            raise BadWatch(f"the watch `{name}` is not Python ({cause}): {expression}") from None
        self._names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}

    def evaluate(self, scopes: Sequence[Scope]) -> Any:
        """Each name comes from the first scope that has it.

        Several may have a `self`, so where an attribute is lacking, the later scopes get a try.
        """
        failure = None
        while True:
            found, nearest = {}, len(scopes)
            for name in self._names:
                for place, scope in enumerate(scopes):
                    if name in scope:
                        found[name], nearest = scope[name], min(nearest, place)
                        break
            try:
                return eval(self._code, found)
            except AttributeError as error:
                failure, scopes = failure or error, scopes[nearest + 1 :]
                if not scopes:
                    raise failure from None
            except NameError as error:
                raise failure or error from None


class Reading:
    """What the watches give at one step. `unread` says why those that are missing are."""

    def __init__(self) -> None:
        self.fields: dict[str, Any] = {}
        self.won = self.over = False
        self.player: Any = None
        self.unread: dict[str, str] = {}


class Watches:
    """The `watch` of a `hello` request."""

    def __init__(self, expressions: Mapping[str, str]) -> None:
        self._watches = {name: Watch(name, text) for name, text in expressions.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._watches

    def game_fields(self) -> dict[str, str]:
        """What the description declares for them."""
        return {name: "any" for name in self._watches if name not in SPECIAL}

    def read(self, scopes: Sequence[Scope]) -> Reading:
        """Evaluate them all. A field that has no value is `None`."""
        reading = Reading()
        for name, watch in self._watches.items():
            try:
                value = watch.evaluate(scopes)
                if name in ("won", "over"):
                    if callable(value):
                        raise TypeError("it is a function: call it")
                    setattr(reading, name, bool(value))
                    continue
                if name == "player":
                    reading.player = value
                else:
                    value = reading.fields[name] = plain(value)
                if value is None:
                    reading.unread[name] = "it is None or NaN"
            except (Exception, SystemExit) as error:  # noqa: BLE001 - it is the game's code.
                reading.unread[name] = plain(f"{type(error).__name__}: {error}")
                if name not in SPECIAL:
                    reading.fields[name] = None
        return reading


def plain(value: Any) -> Any:
    """`value` as the protocol has it. It raises `TypeError` if that has no such value."""
    kind = type(value)
    if kind is int:
        return value if -(1 << 63) <= value < 1 << 64 else plain(_nearest_float(value))
    if kind is bool or value is None:
        return value
    if kind is float:
        return value if math.isfinite(value) else None if math.isnan(value) else str(value)
    if kind is str:
        return value if value.isascii() else value.encode(errors="backslashreplace").decode()
    if isinstance(value, enum.Enum):
        return str(value.name)
    if isinstance(value, str):
        return plain(str(value))
    if isinstance(value, numbers.Integral):
        return plain(int(value))
    if kind.__module__ == "numpy" and isinstance(value, numbers.Real):
        # A float32 is the decimal that NumPy prints, as in a frame.
        return plain(float(str(value)))
    if isinstance(value, numbers.Real):
        return plain(float(value))
    if kind.__module__ == "numpy" and value.size == 1:
        return plain(value.item())
    if kind.__module__ == "decimal":
        return plain(float(value))
    raise TypeError(f"a {kind.__name__} is not a number, a text or a flag")


def _nearest_float(number: int) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
