"""Gymnasium's spaces as fields and actions, for both bridges."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from playproof._encoding import from_numpy
from playproof._game import AdapterError, Command, Json

# A picture's pixels would swamp every frame, and nobody writes a property about one of them.
_MOST_NUMBERS = 256
_ARRAYS = (spaces.Box, spaces.MultiDiscrete, spaces.MultiBinary)

OUTCOME_FIELDS = {
    "reward": "float",
    "total_reward": "float",
    "terminated": "bool",
    "truncated": "bool",
}


def reward(value: Any) -> float:
    """A reward as a field holds it."""
    if np.size(value) != 1:
        raise AdapterError(f"a reward has to be one number, not {value!r:.80}")
    return float(from_numpy(np.ravel(value))[0])


def _parts(space: Any) -> list[Any]:
    """The keys of a `Dict` or `Tuple`."""
    return list(space.keys() if isinstance(space, spaces.Dict) else range(len(space)))


def _leaves(space: Any, value: Any, name: str) -> Iterator[tuple[str, str, Any]]:
    """The name, type and value of each field of an observation, which may be None."""
    is_there = value is not None
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key in _parts(space):
            yield from _leaves(space[key], value[key] if is_there else None, f"{name}_{key}")
    elif isinstance(space, spaces.OneOf):
        choice, value = value if is_there else (None, None)
        yield f"{name}_choice", "int", choice
        for index, part in enumerate(space.spaces):
            yield from _leaves(part, value if index == choice else None, f"{name}_{index}")
    elif isinstance(space, spaces.Discrete):
        yield name, "int", _numbers(space, value)[0] if is_there else None
    elif isinstance(space, spaces.Text) or space.dtype is not None and space.dtype.kind == "U":
        yield name, "text", value
    elif isinstance(space, _ARRAYS) and (size := int(np.prod(space.shape))) <= _MOST_NUMBERS:
        for index, number in enumerate(_numbers(space, value) if is_there else [None] * size):
            yield f"{name}_{index}", _number_type(space), number
    else:
        yield f"{name}_digest", "text", _digest(value) if is_there else None
        if isinstance(space, _ARRAYS):
            for figure in "min", "max", "mean":
                found = _numbers(space, getattr(np, figure)(value))[0] if is_there else None
                yield f"{name}_{figure}", "float", found


def _numbers(space: Any, value: Any) -> list[Any]:
    numbers = np.ravel(value)
    if space.dtype.kind == "f" and space.dtype.itemsize < numbers.dtype.itemsize:
        # Clipping to the space's bounds gives its short floats, even in a wider array.
        with np.errstate(over="ignore"):
            short = numbers.astype(space.dtype)
        numbers = np.where(short == numbers, from_numpy(short), numbers)
    return list(from_numpy(numbers))


def _digest(value: Any) -> str:
    """Text that differs where the values do, so that a search can tell states apart."""
    if isinstance(value, Mapping):
        value = tuple(value.items())
    if isinstance(value, list | tuple):
        data = "".join(map(_digest, value)).encode()
    elif isinstance(value, np.ndarray | np.generic) and value.dtype.kind != "O":
        data = value.tobytes()
    else:
        # Another object's `repr` may hold its address, which differs from run to run.
        data = repr(value if isinstance(value, str | int | float) else type(value)).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def _number_type(space: Any) -> str:
    return {"f": "float", "b": "bool"}.get(space.dtype.kind, "int")


def as_type(field_type: str, value: Any) -> Any:
    """A space of numbers contains `True`, and one of flags may be given 1."""
    if value is None:
        return None
    if field_type == "text":
        return str(value)
    if field_type == "bool":
        return bool(value) if value in (0, 1) else value
    return int(value) if isinstance(value, bool) else value


def field_types(space: Any) -> dict[str, str]:
    """The fields that observations of `space` give."""
    types: dict[str, str] = {}
    for name, field_type, _ in _leaves(space, None, "obs"):
        if name in types:
            raise AdapterError(f"two parts of the observation would both be `{name}`: rename one")
        types[name] = field_type
    return types


def field_values(space: Any, observation: Any) -> Json:
    """The values of those fields."""
    return {name: as_type(kind, value) for name, kind, value in _leaves(space, observation, "obs")}


def _bounds(space: Any) -> tuple[Any, Any]:
    if isinstance(space, spaces.Discrete):
        return space.start, space.start + (space.n - 1)
    if isinstance(space, spaces.MultiDiscrete):
        return space.start, space.start + (space.nvec - 1)
    if isinstance(space, spaces.MultiBinary):
        return np.zeros(space.shape), np.ones(space.shape)
    if isinstance(space, spaces.Box):
        return space.low, space.high
    raise AdapterError(f"the action space {space} is not supported: write a `playproof.Game`")


def _arguments(space: Any) -> Iterator[Json]:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key in _parts(space):
            yield from _arguments(space[key])
    elif isinstance(space, spaces.Text):
        yield {"type": "text"}
    else:
        for ends in zip(*(from_numpy(np.ravel(it)) for it in _bounds(space)), strict=True):
            limits = tuple(float(it) if np.isfinite(it) else None for it in ends)
            kind = _number_type(space)
            yield {"type": kind} if kind == "bool" else {"type": kind, "range": limits}


def declare_act(space: Any) -> list[Json]:
    """The arguments of the action that takes a point of `space`."""
    return [{"name": f"action_{index}"} | it for index, it in enumerate(_arguments(space))]


def choose(space: Any, command: Command | None, observation: Any, info: Json) -> Any:
    """The point of `space` that a command stands for."""
    if command is None or command.action == "random":
        holder = observation if isinstance(observation, Mapping) else {}
        mask = _mask(space, holder.get("action_mask", info.get("action_mask")))
        if command is None:
            return _point(space, iter(_at_rest(space, mask)))
        return space.sample() if mask is None else space.sample(mask)
    if len(command.args) != len(declare_act(space)):
        raise AdapterError(f"{command} doesn't fit this agent's action space, {space}")
    return _point(space, iter(command.args))


def _point(space: Any, values: Iterator[Any]) -> Any:
    if isinstance(space, spaces.Dict):
        return {key: _point(part, values) for key, part in space.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(_point(part, values) for part in space)
    if isinstance(space, spaces.Text):
        return next(values)
    if isinstance(space, spaces.Discrete):
        return int(next(values))
    numbers = [next(values) for _ in range(int(np.prod(space.shape)))]
    return np.array(numbers, space.dtype).reshape(space.shape)


def _mask(space: Any, mask: Any) -> Any:
    """A mask as `space.sample` wants it, from flags or numbers in lists or arrays."""
    if mask is None or isinstance(space, spaces.Box):
        return None
    if isinstance(space, spaces.Dict):
        return {key: _mask(part, mask.get(key)) for key, part in space.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(_mask(part, mask[index]) for index, part in enumerate(space))
    if isinstance(space, spaces.Text):
        return mask
    flat = _flatten(mask)
    sizes = space.nvec if isinstance(space, spaces.MultiDiscrete) else np.prod(space.n)
    if flat.size != np.sum(sizes):
        raise AdapterError(f"an `action_mask` of {flat.size} numbers doesn't fit {space}")
    if isinstance(space, spaces.MultiDiscrete):
        return _nested(space.nvec, iter(np.split(flat, np.cumsum(sizes, dtype=int)[:-1])))
    return flat.reshape(space.shape) if isinstance(space, spaces.MultiBinary) else flat


def _flatten(mask: Any) -> Any:
    if isinstance(mask, list | tuple) or getattr(mask, "dtype", None) == np.dtype(object):
        return np.concatenate([_flatten(it) for it in mask])
    return np.ravel(mask).astype(np.int8)


def _nested(sizes: Any, masks: Iterator[Any]) -> Any:
    return tuple(_nested(it, masks) for it in sizes) if np.ndim(sizes) else next(masks)


def _at_rest(space: Any, mask: Any) -> list[Any]:
    """The arguments for waiting: those nearest to zero that the mask allows."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        return [it for key in _parts(space) for it in _at_rest(space[key], mask and mask[key])]
    if isinstance(space, spaces.Text):
        return [min(space.character_set) * space.min_length]
    low, high = (np.ravel(it) for it in _bounds(space))
    rest = np.clip(0, low, high).tolist()
    if mask is None:
        return list(rest)
    if isinstance(space, spaces.MultiBinary):
        return list(np.ravel(mask) == 1)
    masks = np.split(_flatten(mask), np.cumsum(high - low + 1, dtype=int)[:-1])
    allowed = [np.flatnonzero(it) + int(start) for it, start in zip(masks, low, strict=True)]
    return [min(it, key=abs, default=zero) for it, zero in zip(allowed, rest, strict=True)]


def seed_space(space: Any, seed: int, agent: int) -> None:
    """Give an agent's random actions a stream apart from the environment's and other agents'."""
    space.seed(int(np.random.SeedSequence([seed, agent + 1]).generate_state(1)[0]))
