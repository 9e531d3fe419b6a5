"""Turns a constructor's arguments into a game's parameters."""

import inspect
import os
import re
from collections.abc import Callable
from typing import Any

from playproof._game import AdapterError, Game, Json

_TYPES = {"bool": "bool", "int": "int", "float": "float", "str": "text"}


def build(make: Callable[..., Game], settings: Json) -> tuple[Game, list[Json]]:
    """Give the game for `settings`, and the declarations of its parameters.

    A setting that `make` doesn't take is not declared either, so Playproof refuses it.
    """
    arguments = inspect.signature(make).parameters.values()
    named = [it for it in arguments if it.kind in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY)]
    takes_any = any(it.kind is it.VAR_KEYWORD for it in arguments)
    names = {it.name for it in named}
    given = {name: value for name, value in settings.items() if takes_any or name in names}
    game = make(**given)

    declared = {name: {"name": name, "type": _type_of(value)} for name, value in given.items()}
    for argument in named:
        if declaration := _declare(argument):
            declared[argument.name] = declaration
    for declaration in game.description.get("parameters", []):
        name = declaration["name"]
        if not (takes_any or name in names):
            raise AdapterError(f"the parameter `{name}` is not an argument of the constructor")
        declared[name] = declared.get(name, {}) | declaration
    return game, list(declared.values())


def _type_of(value: Any) -> str | None:
    return _TYPES.get(type(value).__name__)


def _declare(argument: inspect.Parameter) -> Json | None:
    default = argument.default
    # An annotation may be a class, a union with None, or either of them as text.
    text = getattr(argument.annotation, "__name__", None) or str(argument.annotation)
    annotated = _TYPES.get(re.sub(r"\s*\|\s*None$", "", text))
    if isinstance(default, os.PathLike):
        default = os.fspath(default)
    declared_type = annotated or _type_of(default)
    if declared_type is None:
        return None
    return {
        "name": argument.name,
        "type": declared_type,
        "default": default if _type_of(default) else None,
    }
