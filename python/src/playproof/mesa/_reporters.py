"""What a model's data collectors would report now."""

import contextlib
import random
from collections.abc import Iterator
from typing import Any

import numpy as np
from mesa import DataCollector

from playproof._game import Json
from playproof.mesa._values import attempt, plain


class Reporters:
    """Asks the reporters themselves. What was collected last may be older than the state."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._collectors = [it for it in vars(model).values() if isinstance(it, DataCollector)]
        # One each, so that a reporter that can't answer yet doesn't silence the others.
        self._own = {
            name: (DataCollector({name: reporter}), collector)
            for collector in self._collectors
            for name, reporter in collector.model_reporters.items()
        }
        self._last: dict[str, tuple[Any, int]] = {}

    def of_the_model(self) -> Json:
        return {str(name): self._ask(name) for name in self._own}

    def _ask(self, name: str) -> Any:
        own, collector = self._own[name]
        attempt(own.collect, self._model)
        now = own.model_vars[name].pop() if own.model_vars[name] else None
        collected = collector.model_vars[name]
        before, count = self._last.get(name, (None, len(collected)))
        self._last[name] = now, len(collected)
        # A tally that each step collects and then clears is never there between steps.
        is_cleared = not plain(before) and not plain(now) and len(collected) > count
        return collected[-1] if is_cleared else now

    def of_agents(self, kind: type) -> Json:
        """The reporters for this class of agent, by name."""
        found: Json = {}
        for collector in self._collectors:
            found |= collector.agent_reporters
            for wanted, reporters in getattr(collector, "agenttype_reporters", {}).items():
                found |= reporters if issubclass(kind, wanted) else {}
        return {str(name): reporter for name, reporter in found.items()}


@contextlib.contextmanager
def unnoticed(model: Any) -> Iterator[None]:
    """Reporters and properties are the model's code, and asking them must not change its run."""
    variables = dict(vars(model))
    states = model.random.getstate(), model.rng.bit_generator.state
    shared = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        vars(model).update(variables)
        model.random.setstate(states[0])
        model.rng.bit_generator.state = states[1]
        random.setstate(shared[0])
        np.random.set_state(shared[1])
