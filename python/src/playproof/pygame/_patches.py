"""Replacing functions of Python and pygame."""

from __future__ import annotations

import sys
from types import FunctionType
from typing import Any

# Those of the interpreter keep the originals, and other programs run in real time.
_UNTOUCHED = ("_playproof", "_frozen_", "importlib._", "posix", "nt", "_io", "_socket", "_datetime")
_REAL_TIME = ("subprocess", "multiprocessing")
# Their classes hold functions of `os` and `time`.
_WITH_ALIASES_IN_CLASSES = ("pathlib", "glob", "logging")

_replaced: dict[int, tuple[Any, Any]] = {}


def put(owner: Any, name: str, new: Any) -> None:
    """Set one attribute, if this version of the library has it."""
    if hasattr(owner, name):
        # A built-in function doesn't become a method when a class holds it, nor does `__call__`.
        is_function = isinstance(new, FunctionType) and not isinstance(owner, type)
        setattr(owner, name, new.__call__ if is_function else new)


def replace(owner: Any, name: str, new: Any) -> None:
    """`put`, and at `spread` also wherever a module has imported the old one by name."""
    old = getattr(owner, name, None)
    if old is not None:
        put(owner, name, new)
        _replaced[id(old)] = (old, getattr(owner, name))


def replace_all(owner: Any, source: Any, names: str) -> None:
    """Replace each of the functions with the method of that name."""
    for name in names.split():
        replace(owner, name, getattr(source, name))


def spread() -> None:
    for name, module in list(sys.modules.items()):
        if name.startswith(_UNTOUCHED + _REAL_TIME) or name == "_thread":
            continue
        owners: list[Any] = [module]
        if name.startswith(_WITH_ALIASES_IN_CLASSES):
            classes = [it for it in vars(module).values() if isinstance(it, type)]
            owners += [it for it in classes if it.__module__ == name]
        for owner in owners:
            for key, value in list(getattr(owner, "__dict__", {}).items()):
                held = value.__func__ if type(value) is staticmethod else value
                if id(held) in _replaced:
                    setattr(owner, key, _replaced[id(held)][1])
    _replaced.clear()
