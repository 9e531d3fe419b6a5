"""The attributes of a model or an agent, as fields."""

import contextlib
import decimal
import dis
import enum
import functools
import inspect
import itertools
import numbers
from collections.abc import Callable, Iterable
from typing import Any

from playproof._encoding import from_numpy
from playproof._game import Json

UNKNOWN = "any"
_TYPES = {bool: "bool", int: "float", float: "float", str: "text"}
HAS_POSITION = "has_position"
_BUILT_IN = {"x", "y", "z", "over", "won", "step", "time", HAS_POSITION}
# They are shown as the position.
_PLACES = {"pos", "cell"}


def plain(value: Any) -> Any:
    """The value as a field holds it, or None if no field can."""
    if type(value) in _TYPES:
        return value
    if isinstance(value, enum.Enum):
        return value.name
    if getattr(value, "shape", None) == ():
        value = from_numpy(value)
    if type(value) in _TYPES:
        return value
    if isinstance(value, numbers.Real | decimal.Decimal):
        return float(value)
    return str(value) if isinstance(value, str) else None


def attempt(read: Callable[..., Any], *arguments: Any) -> Any:
    """The model didn't ask for this value now, so it is no fault that there is none."""
    with contextlib.suppress(Exception):
        return read(*arguments)
    return None


def field_name(name: str) -> str:
    return name + "_" * (name in _BUILT_IN)


@functools.cache
def names_in(kind: type) -> tuple[str, ...]:
    """The public attributes that a class has, or that its methods set on `self`."""
    names: list[str] = []
    for owner in kind.__mro__[:-1]:
        is_mesas = owner.__module__.startswith("mesa.") and ".examples." not in owner.__module__
        for name, member in () if is_mesas else vars(owner).items():
            if inspect.isfunction(member):
                names += _set_on_self(inspect.unwrap(member))
            elif inspect.isdatadescriptor(member) or plain(member) is not None or member is None:
                names.append(name)
    return tuple(it for it in dict.fromkeys(names) if _is_public(it))


def _set_on_self(method: Any) -> list[str]:
    own = method.__code__.co_varnames[:1]
    return [
        store.argval
        for load, store in itertools.pairwise(dis.get_instructions(method))
        # Python 3.13 loads two names at once.
        if store.opname == "STORE_ATTR"
        and (load.argval[-1:] if isinstance(load.argval, tuple) else (load.argval,)) == own
    ]


def _is_public(name: str) -> bool:
    return not name.startswith("_") and name not in _PLACES


def attributes(thing: Any) -> Json:
    """Every public attribute, with None for one that isn't set yet."""
    kind: type = type(thing)
    names = [*filter(_is_public, vars(thing)), *names_in(kind)]
    return {name: attempt(getattr, thing, name) for name in dict.fromkeys(names)}


def declare(samples: Iterable[Json]) -> dict[str, str]:
    """The fields for things that have these values at the start."""
    seen: dict[str, set[str | None]] = {}
    for sample in samples:
        for name, value in sample.items():
            types = seen.setdefault(field_name(name), set())
            if value is not None:
                types.add(_TYPES.get(type(plain(value))))
    known = {name: [it for it in types if it] for name, types in seen.items() if types != {None}}
    return {name: types[0] if len(types) == 1 else UNKNOWN for name, types in known.items()}


def fields(values: Json, types: dict[str, str]) -> Json:
    """The values of the declared fields."""
    named = ((field_name(name), plain(value)) for name, value in values.items())
    typed = ((name, _as_type(types[name], value)) for name, value in named if name in types)
    return {name: value for name, value in typed if value is not None}


def _as_type(wanted: str, value: Any) -> Any:
    """Python's flags are the numbers 0 and 1. Any other value of the wrong type is missing."""
    if value is None or wanted in ("any", _TYPES[type(value)]):
        return value
    if wanted != "text" and value in (0, 1):
        return bool(value) if wanted == "bool" else int(value)
    return None


def place(agent: Any) -> tuple[list[float] | None, Json]:
    """An agent's position if it has one, and fields for the rest of where it is."""
    coordinate = getattr(getattr(agent, "cell", None), "coordinate", None)
    where = attempt(getattr, agent, "pos") if coordinate is None else coordinate
    is_in_a_space = where is not None
    if not is_in_a_space:
        where = attempt(getattr, agent, "position")
    if where is None:
        where = list(itertools.takewhile(_is_number, (getattr(agent, it, None) for it in "xyz")))
    where = from_numpy(where)
    axes = [plain(it) for it in (where if isinstance(where, list | tuple) else [where])]
    if not axes or not all(map(_is_number, axes)):
        return None, {"node": str(where)} if is_in_a_space else {}
    further = {f"axis_{index}": it for index, it in enumerate(axes) if index > 2}
    # Mesa calls a plane's second axis y, and Playproof's maps call it z.
    return [float(it) for it in [*axes, axes[-1] if len(axes) == 2 else 0, 0][:3]], further


def _is_number(value: Any) -> bool:
    return type(plain(value)) in (int, float)
