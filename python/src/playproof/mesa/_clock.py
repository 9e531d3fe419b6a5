"""One step of a model, which a simulator may drive."""

import functools
import inspect
from typing import Any

from mesa.experimental.devs import simulator as simulators

_SET_UP_BY = "_playproof_simulator"
_RUNS = {"run_for", "run_until", "run_next_event"}


def wanted_by(argument: inspect.Parameter) -> type | None:
    """The class of simulator that a model's argument asks for, as Mesa's examples do."""
    annotation = argument.annotation
    if inspect.isclass(annotation) and simulators.Simulator in annotation.__mro__[1:]:
        return annotation
    is_wanted = argument.name == "simulator" or "Simulator" in str(annotation)
    if not is_wanted or argument.default not in (None, argument.empty):
        return None
    kind: type = simulators.DEVSimulator if "DEVS" in str(annotation) else simulators.ABMSimulator
    return kind


@functools.cache
def hear_of_simulators() -> None:
    """A simulator knows its model, but a model needn't keep its simulator."""
    base: Any = simulators.Simulator
    setup = base.setup

    @functools.wraps(setup)
    def note(simulator: Any, model: Any) -> None:
        setup(simulator, model)
        setattr(model, _SET_UP_BY, simulator)

    base.setup = note


class Clock:
    """Advances a model by a step, and its simulator by one unit of time."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._simulator: Any = getattr(model, _SET_UP_BY, None)
        self._events_call_step = False

    @property
    def time(self) -> float | None:
        return None if self._simulator is None else float(self._simulator.time)

    def advance(self) -> None:
        model, simulator = self._model, self._simulator
        if simulator is None or _RUNS & set(inspect.unwrap(type(model).step).__code__.co_names):
            model.step()
            return
        steps = model.steps
        simulator.run_for(1)
        # A `DEVSimulator` calls `step` only if the model has made an event of it.
        self._events_call_step = self._events_call_step or model.steps != steps or self._is_due()
        if not self._events_call_step:
            model.step()

    def _is_due(self) -> bool:
        events = self._simulator.event_list
        due = [] if events.is_empty() else events.peak_ahead(len(events))
        return any(getattr(it.fn(), "__name__", "") in ("step", "_wrapped_step") for it in due)
