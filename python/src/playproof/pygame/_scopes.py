"""The game's variables: those of its modules, and of its functions that are running."""

from __future__ import annotations

import sys
from types import FrameType, ModuleType, TracebackType
from typing import Any

from .._watches import Scope
from ._sources import Sources
from ._threads import Scheduler

_IS_FUNCTION = 1
_DEEPEST = 24


class Scopes:
    def __init__(self, sources: Sources, scheduler: Scheduler) -> None:
        self.modules: dict[str, ModuleType] = {}
        """The game's own, with the script first."""
        self.frames: list[FrameType] = []
        """Innermost first. They are kept after the game's end, and with them their variables."""
        self.locals: list[dict[str, Any]] = []
        self._sources, self._scheduler = sources, scheduler
        self._module_count = 0
        self._short_names: dict[str, ModuleType] = {}
        self._is_own: dict[str, bool] = {}

    def is_own_class(self, kind: type) -> bool:
        return getattr(kind, "__module__", None) in self.modules

    def look(self, has_ended: bool, trace: TracebackType | None) -> None:
        if len(sys.modules) != self._module_count:
            self._find_modules()
        frames = self._stack(sys._getframe(1))
        if len(self._scheduler.tasks) > 1:
            tops = sys._current_frames()
            for task in self._scheduler.tasks:
                if task is not self._scheduler.current:
                    frames += self._stack(tops.get(task.thread.ident or 0))
        if asyncio := sys.modules.get("asyncio"):
            frames += [it for it in _suspended(asyncio) if it not in frames and self._keeps(it)]
        before = dict(zip(self.frames, self.locals)) if has_ended else {}
        while trace is not None:
            frames[:0] = [trace.tb_frame] if self._keeps(trace.tb_frame) else []
            trace = trace.tb_next
        self.frames = frames + [it for it in before if it not in frames]
        # Old versions of Python empty the frame of a coroutine that has ended.
        self.locals = [dict(it.f_locals) or before.get(it, {}) for it in self.frames]

    def for_watches(self) -> list[Scope]:
        own = [vars(it) for it in self.modules.values()]
        return [*self.locals, *own[:1], self.modules, sys.modules, self._short_names, *own[1:]]

    def _keeps(self, frame: FrameType) -> bool:
        code = frame.f_code
        return bool(code.co_flags & _IS_FUNCTION) and self._sources.is_own(code.co_filename)

    def _stack(self, frame: FrameType | None) -> list[FrameType]:
        frames, is_own = [], self._is_own
        while frame is not None:
            code = frame.f_code
            file = code.co_filename
            if file not in is_own:
                is_own[file] = self._sources.is_own(file)
            if is_own[file] and code.co_flags & _IS_FUNCTION:
                frames.append(frame)
            frame = frame.f_back
        # Screens that call each other pile up.
        return frames if len(frames) <= _DEEPEST else frames[: _DEEPEST - 4] + frames[-4:]

    def _find_modules(self) -> None:
        self._module_count = len(sys.modules)
        self.modules = {"__main__": sys.modules["__main__"]}
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if type(module) is ModuleType else None
            if isinstance(file, str) and self._sources.is_own(file):
                self.modules[name] = module
        self._short_names = {name.rpartition(".")[2]: it for name, it in self.modules.items()}


def _suspended(asyncio: Any) -> list[FrameType]:
    loop, frames = asyncio._get_running_loop(), []
    tasks = asyncio.all_tasks(loop) if loop else []
    for task in sorted(tasks, key=lambda it: (len(it.get_name()), it.get_name())):
        coroutine = task.get_coro()
        while frame := getattr(coroutine, "cr_frame", None):
            frames.append(frame)
            coroutine = coroutine.cr_await
    return frames
