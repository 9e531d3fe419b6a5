"""Writing Python's values as the `.play` language has them."""

import math
import numbers
import os
import re

__tracebackhide__ = True

Literal = str | int | float | bool | os.PathLike[str]


def literal(value: object) -> str:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str):
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        if not escaped.isprintable():
            escaped = re.sub(r"[\x00-\x1f]", lambda it: f"\\u{{{ord(it[0]):x}}}", escaped)
        return f'"{escaped}"'
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return repr(float(value))
    raise TypeError(f"expected text, a finite number, True or False, not {value!r}")


def name(text: str) -> str:
    if "`" in text or "\n" in text:
        raise ValueError(f"{text!r} can't be a name")
    return text if text.isidentifier() else f"`{text}`"


def call(function: str, *arguments: object) -> str:
    return f"{name(function)}({', '.join(map(literal, arguments))})"


def source(text: object) -> str:
    """Refuses a value where its expression is meant, since the goal `True` is met at once."""
    if not isinstance(text, str):
        raise TypeError(f'expected an expression in quotes, such as "game.won", not {text!r}')
    return text.strip()
