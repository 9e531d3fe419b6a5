"""Gymnasium's spaces as fields and actions, for both bridges."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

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


def _leaves(space: Any, value: Any, name: str) -> Iterator[tuple[str, str, Any]]:
    """The name, type and value of each field of an observation, which may be None."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        keys: Any = space.keys() if isinstance(space, spaces.Dict) else range(len(space))
        for key in keys:
            yield from _leaves(space[key], None if value is None else value[key], f"{name}_{key}")
    elif isinstance(space, spaces.Discrete):
        yield name, "int", value
    elif isinstance(space, spaces.Text):
        yield name, "text", value
    elif isinstance(space, _ARRAYS) and (size := int(np.prod(space.shape))) <= _MOST_NUMBERS:
        numbers = [None] * size if value is None else np.ravel(value).tolist()
        for index, number in enumerate(numbers):
            yield f"{name}_{index}", _number_type(space), number


def _number_type(space: Any) -> str:
    return {"f": "float", "b": "bool"}.get(space.dtype.kind, "int")


def field_types(space: Any) -> dict[str, str]:
    """The fields that observations of `space` give."""
    return {name: field_type for name, field_type, _ in _leaves(space, None, "obs")}


def field_values(space: Any, observation: Any) -> Json:
    """The values of those fields."""
    return {name: value for name, _, value in _leaves(space, observation, "obs")}


def _bounds(space: Any) -> tuple[Any, Any]:
    if isinstance(space, spaces.Discrete):
        return space.start, space.start + space.n - 1
    if isinstance(space, spaces.MultiDiscrete):
        return space.start, space.start + space.nvec - 1
    if isinstance(space, spaces.MultiBinary):
        return np.zeros(space.shape), np.ones(space.shape)
    if isinstance(space, spaces.Box):
        return space.low, space.high
    raise AdapterError(f"the action space {space} is not supported: write a `playproof.Game`")


def declare_act(space: Any) -> list[Json]:
    """The arguments of the action that takes a point of `space`."""
    ends = ([float(it) if np.isfinite(it) else None for it in np.ravel(e)] for e in _bounds(space))
    return [
        {"name": f"action_{index}", "type": _number_type(space), "range": limits}
        for index, limits in enumerate(zip(*ends, strict=True))
    ]


def choose(space: Any, command: Command | None, observation: Any, info: Json) -> Any:
    """The point of `space` that a command stands for. Waiting is the point nearest to zero."""
    if command is not None and command.action == "random":
        holder = observation if isinstance(observation, dict) else {}
        mask = holder.get("action_mask", info.get("action_mask"))
        return space.sample() if mask is None else space.sample(np.asarray(mask, dtype=np.int8))
    numbers = np.clip(0, *_bounds(space)) if command is None else np.array(command.args)
    if numbers.size != np.prod(space.shape):
        raise AdapterError(f"{command} doesn't fit this agent's action space, {space}")
    point = numbers.astype(space.dtype).reshape(space.shape)
    return int(point) if isinstance(space, spaces.Discrete) else point


def seed_space(space: Any, seed: int, agent: int) -> None:
    """Give an agent's random actions a stream apart from the environment's and other agents'."""
    space.seed(int(np.random.SeedSequence([seed, agent + 1]).generate_state(1)[0]))
