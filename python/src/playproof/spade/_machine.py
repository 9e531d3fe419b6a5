"""The virtual machine of the pygame engine, as far as asyncio needs it."""

import asyncio
import importlib
import itertools
import os
import signal
import sys
import tempfile
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from playproof.pygame._blocked import Blocked
from playproof.pygame._network import Network
from playproof.pygame._patches import put, replace
from playproof.pygame._sources import Sources
from playproof.pygame._threads import SECOND, Scheduler, install_select

# A round of the event loop takes time, or a behaviour that polls would stop the clock.
_QUICK_ROUND, _SLOW_ROUND = 20e-6, 500e-6
_QUICK_ROUNDS_IN_A_STEP = 200
_REAL_SECONDS_FOR_A_PEER = 0.1


class Machine:
    """The program's threads take turns with Playproof's, so it stands still between steps."""

    # What the clocks ask of a game's pacing.
    is_observing = True

    def __init__(
        self, sources: Sources, allow_network: bool, on_failure: Callable[[BaseException], None]
    ) -> None:
        self._scheduler = scheduler = Scheduler()
        self._steps = self._rounds = self._end_of_step = 0
        clocks, self._generators = _import_without_pygame("_clocks", "_randomness")
        self._clocks, self._randomness = (
            clocks.Clocks(scheduler, self),
            self._generators.Randomness(),
        )
        notes = tempfile.mkdtemp("-blocked", dir=os.environ.get("PLAYPROOF_SCRATCH"))
        Network(Blocked(notes), scheduler).install(allow_network)
        self._clocks.install()
        self._randomness.install(sources)
        scheduler.install(on_failure)
        install_select(self._select, _REAL_SECONDS_FOR_A_PEER if allow_network else 0)
        # These wait, and look up hosts, in C.
        sys.modules.update(dict.fromkeys(["uvloop", "winloop", "aiodns"]))  # type: ignore[arg-type]
        _order_tasks()
        # No signal will come, and only the main thread may ask for one.
        put(asyncio.SelectorEventLoop, "add_signal_handler", lambda *_: None)

    @property
    def seconds(self) -> float:
        return self._end_of_step / SECOND

    def seed(self, seed: int) -> None:
        self._clocks.seed(seed)
        self._randomness.seed(seed)
        replace(signal, "signal", lambda number, _: signal.getsignal(number))

    def play(self, seconds: float, start: Callable[[], None] = lambda: None) -> None:
        """Let the program run for one step."""
        self._steps, self._rounds = self._steps + 1, 0
        self._end_of_step += round(seconds * SECOND)
        self.is_observing = False
        start()
        self._scheduler.wait(None, self._end_of_step)
        self.is_observing = True
        self._generators.collect_garbage(self._steps)

    def spend(self, seconds: float) -> None:
        self.wait(self._scheduler.after(seconds))

    def wait(self, deadline: int | None) -> None:
        if not self.is_observing:
            self._scheduler.wait(None, deadline)

    def ask(self, times: int) -> None:
        """A loop that only reads the clock has to give way too."""
        if self._scheduler.now > self._end_of_step:
            self.wait(self._scheduler.now)

    def _select(self, is_ready: Callable[[], object], timeout: float | None) -> None:
        if timeout == 0:
            self._rounds += 1
            self.spend(_QUICK_ROUND if self._rounds <= _QUICK_ROUNDS_IN_A_STEP else _SLOW_ROUND)
        else:
            self._scheduler.wait(is_ready, self._scheduler.after(timeout))


def _import_without_pygame(*names: str) -> list[Any]:
    """These modules replace a few things of pygame too, which here are a stand-in's."""
    sprite = SimpleNamespace(AbstractGroup=type("Group", (), {}), Sprite=type("Sprite", (), {}))
    sys.modules["pygame"] = SimpleNamespace(time=None, sprite=sprite)  # type: ignore[assignment]
    try:
        return [importlib.import_module(f"playproof.pygame.{name}") for name in names]
    finally:
        del sys.modules["pygame"]


def _order_tasks() -> None:
    """`asyncio.wait` gives sets of tasks, whose usual hash is their address."""
    serials = itertools.count()

    class Task(asyncio.Task[Any]):
        def __init__(self, *args: Any, **keywords: Any) -> None:
            self._serial = next(serials)
            super().__init__(*args, **keywords)

        def __hash__(self) -> int:
            return self._serial

    put(asyncio.tasks, "Task", Task)
