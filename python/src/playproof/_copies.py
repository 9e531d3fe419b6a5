"""Saving a Gymnasium environment by its own means, where those are known to miss nothing."""

import copy
import inspect
from typing import Any

from playproof._environments import layers

_PLAIN_PACKAGES = ("gymnasium.envs.classic_control.", "gymnasium.envs.toy_text.")
# Play changes none of these, and the table of transitions `P` is most of what a copy would cost.
_SHARED = ("ale", "spec", "P")


def can_copy(env: Any) -> bool:
    *wrappers, core = layers(env)
    if type(core).__module__ == "ale_py.env":
        # `cloneState` leaves out the last action, which a sticky step repeats.
        is_whole = core.ale.getFloat("repeat_action_probability") == 0 and not core.sound_obs
    else:
        is_whole = type(core).__module__.startswith(_PLAIN_PACKAGES)
    # A window can't be copied, and ALE's screen is stale after `restoreState`.
    return is_whole and core.render_mode is None and all(map(_is_plain_wrapper, wrappers))


def _is_plain_wrapper(wrapper: Any) -> bool:
    """A function that the user gave it may keep state where a copy doesn't look."""
    parts = [type(wrapper), *filter(callable, vars(wrapper).values())]
    modules = [getattr(inspect.getmodule(it), "__name__", "") for it in parts]
    return all(it.startswith("gymnasium.") for it in modules)


def save(holder: Any, env: Any) -> Any:
    """The attributes of `holder`, of each wrapper and of the environment, and ALE's state."""
    ale = getattr(env.unwrapped, "ale", None)
    attributes = _copy([vars(it) for it in [holder, *layers(env)]], env)
    return attributes, ale and ale.cloneState(include_rng=True)


def restore(holder: Any, env: Any, state: Any) -> None:
    attributes, emulator = state
    for layer, saved in zip([holder, *layers(env)], _copy(attributes, env), strict=True):
        layer.__dict__ = saved
    if emulator is not None:
        env.unwrapped.ale.restoreState(emulator)


def _copy(attributes: list[dict[str, Any]], env: Any) -> list[dict[str, Any]]:
    """The layers themselves stay, since a copy of some would be a newly made environment."""
    shared = [*layers(env), *(getattr(env.unwrapped, name, None) for name in _SHARED)]
    return copy.deepcopy(attributes, {id(it): it for it in shared})
