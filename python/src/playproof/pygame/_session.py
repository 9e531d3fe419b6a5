"""Answers requests. The game's own loop is in charge, and calls here at the end of each step."""

from __future__ import annotations

import faulthandler
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from itertools import chain, repeat
from os import _exit, getpid
from types import FrameType, TracebackType
from typing import Any, NoReturn

from .._forks import CAN_FORK, Forks, LostSnapshot
from . import _failures
from ._blocked import Unsupported
from ._devices import Refusal
from ._machine import Machine
from ._observer import AGENT, Observer
from ._program import Program
from ._randomness import collect_garbage
from ._snapshots import Snapshots, Steps
from ._threads import SECOND
from ._wire import Json, Wire, mute

_LONGEST_START = 60
"""The seconds of game time within which a game has to draw."""
_OF_PARSING = (LookupError, ValueError, AttributeError)
_DONE: Json = {}


class Session:
    def __init__(
        self,
        wire: Wire,
        forks: Forks,
        machine: Machine,
        observer: Observer,
        program: Program,
        patience: tuple[float, float],
    ) -> None:
        self._wire, self._forks, self._machine = wire, forks, machine
        self._observer, self._program = observer, program
        self._snapshots = Snapshots(forks, machine)
        self._start_patience, self._step_patience = patience
        self._unplayed: Iterator[Json | None] = iter(())
        self._owes_frame = self._wants_insight = self._has_ended = self._is_playing = False
        self._unmute: Callable[[], None] | None = None
        """It is there during a replay for a picture."""
        self._refusal = ""
        self._steps = 0
        self._process = 0
        self._logged = _failures.Logged()
        machine.pacing.end_step = self._end_step

    def serve(self) -> NoReturn:
        if hasattr(faulthandler, "register"):
            # For a game that is stuck in C, where the alarm's handler can't run.
            faulthandler.register(signal.SIGTERM, 2, chain=True)
            signal.signal(signal.SIGALRM, self._on_alarm)
        faulthandler.enable(2)
        self._logged.install()
        start = self._snapshots.keep_fresh()
        while start is None:
            request = self._read()
            if request["op"] == "reset":
                start = request | {"id": self._wire.id}
            elif request["op"] == "screenshot":
                self._wire.reply({})
            else:
                self._fail("protocol", f"`{request['op']}` came before `reset`")
        self._wire.id, self._snapshots.seed, self._process = start["id"], start["seed"], getpid()
        self._machine.seed(start["seed"])
        self._owes_frame = "steps" not in start
        self._unplayed = _one_by_one(start.get("steps", []))
        if "picture" in start:
            self._machine.shade.is_allowed, self._unmute = False, mute()
        self._set_alarm(self._start_patience)
        try:
            self._program.run()
            self._wait_for_threads()
        except BaseException as error:  # noqa: BLE001 - it is the game's crash.
            self._end_with(error)
        self._play_on_after_the_end(None)

    def _wait_for_threads(self) -> None:
        scheduler = self._machine.scheduler
        scheduler.wait(lambda: all(it.thread.daemon for it in scheduler.tasks[1:]), None)

    def on_thread_failure(self, error: BaseException) -> None:
        if not _failures.is_caused_by_us(error, self._machine.sources):
            self._end_with(error)

    def on_exit(self, status: int) -> NoReturn:
        """`os._exit`, which a process that the game has forked does mean."""
        if getpid() != self._process:
            _exit(status)
        if status:
            cause = f"the game exited with status {status}"
            self._fail_at("crash" if self._machine.pacing.has_drawn else "start", cause)
        self._play_on_after_the_end(None)

    def _end_with(self, error: BaseException) -> NoReturn:
        sources, has_drawn = self._machine.sources, self._machine.pacing.has_drawn
        is_quit = isinstance(error, SystemExit) and error.code in (0, None)
        if isinstance(error, SystemExit):
            self._check_logged(has_ended=True)
        if is_quit:
            self._play_on_after_the_end(error.__traceback__)
        is_misled = self._machine.blocked.has_withheld_output and isinstance(error, _OF_PARSING)
        is_ours = is_misled or _failures.is_caused_by_us(error, sources)
        if (is_ours or isinstance(error, Unsupported)) and has_drawn:
            cause = _failures.describe(error, sources).partition("\n")[0]
            self._machine.blocked.note(
                f"the game has ended for lack of what it can't have here: {cause}"
            )
            self._play_on_after_the_end(error.__traceback__)
        self._program.step_aside()
        report = _failures.describe(error, sources)
        if isinstance(error, Unsupported):
            self._fail("start", f"this game can't be played: {report.partition(': ')[2]}")
        if is_ours or _failures.is_refused_write(error):
            self._fail("start", f"the game needs what Playproof keeps from it: {report}")
        if isinstance(error, ModuleNotFoundError) and not has_drawn:
            self._fail("start", f"{_failures.missing_module(error)}\n{report}")
        never_started = not has_drawn and isinstance(error, (SyntaxError, SystemExit))
        self._fail("start" if never_started else "crash", report)

    def _check_logged(self, has_ended: bool) -> None:
        error = self._logged.take_if_fatal(has_ended)
        if error and not _failures.is_caused_by_us(error, self._machine.sources):
            self._end_with(error)

    def _play_on_after_the_end(self, trace: TracebackType | None) -> NoReturn:
        self._check_logged(has_ended=True)
        if not self._machine.pacing.has_drawn:
            self._fail(
                "start",
                "the game ended and never drew a frame: it has to call pygame.display.flip or "
                "update. Is this the file that starts it?",
            )
        self._has_ended = True
        while True:
            self._end_step(trace)

    def _end_step(self, trace: TracebackType | None = None) -> None:
        machine = self._machine
        if not machine.pacing.has_drawn:
            if machine.scheduler.now > _LONGEST_START * SECOND:
                cause = f"the game never drew a frame in {_LONGEST_START} s of its own time"
                self._fail_at("start", f"{cause}: it has to call pygame.display.flip or update")
            return
        if self._logged.error:
            self._check_logged(has_ended=False)
        machine.pacing.is_observing = True
        try:
            self._steps += 1
            collect_garbage(self._steps)
            self._observer.follow(self._has_ended, trace)
            command = next(self._unplayed, _DONE)
            while command is _DONE:
                self._answer()
                command = next(self._unplayed, _DONE)
            self._begin_step(command)
        except RecursionError:
            raise
        except Exception:  # noqa: BLE001 - it must not pass for the game's.
            self._fail("protocol", f"Playproof's pygame engine failed:\n{traceback.format_exc()}")
        machine.pacing.is_observing = False

    def _begin_step(self, command: Json | None) -> None:
        self._snapshots.note_step(command)
        self._set_alarm(self._step_patience)
        action, args = (command["action"], command.get("args", [])) if command else (None, [])
        self._refusal, self._machine.blocked.has_withheld_output = "", False
        try:
            if action == "press":
                action, args = "click", self._observer.find_button(args[0])
            self._machine.devices.begin_step(action, args)
        except Refusal as refusal:
            self._refusal = str(refusal)
            self._machine.devices.begin_step(None, [])
        self._machine.labels.frame += 1
        self._machine.shade.begin_step()

    def _answer(self) -> None:
        """Answer what has been played, and then whatever is asked, until there is more to play."""
        reply = {"frame": self._frame()} if self._owes_frame else {}
        if self._unmute:
            self._unmute()
            reply, self._unmute = self._picture(), None
        self._is_playing = False
        self._wire.reply(reply)
        self._observer.is_whole |= not self._owes_frame
        while True:
            request = self._read()
            operation = request["op"]
            self._owes_frame = operation == "step"
            if operation == "step":
                self._wants_insight = request.get("insight", False)
                if self._wants_insight:
                    self._machine.code.begin_step()
                self._unplayed = iter([request.get("commands", {}).get(AGENT)])
                return
            if operation == "skip":
                steps = request["steps"]
                pairs = [[it.get("commands", {}).get(AGENT), it.get("repeat", 1)] for it in steps]
                self._unplayed = _one_by_one(pairs)
                return
            try:
                self._wire.reply(self._answer_at_once(operation, request))
            except LostSnapshot as error:
                self._fail("protocol", str(error))

    def _answer_at_once(self, operation: str, request: Json) -> Json:
        if operation == "save":
            if note := self._snapshots.save(str(request["snapshot"])):
                self._wire.id, self._observer.is_whole, self._process = note["id"], True, getpid()
        elif operation == "restore":
            self._snapshots.restore(str(request["snapshot"]), {"id": self._wire.id})
        elif operation == "free":
            self._snapshots.free([str(it) for it in request["snapshots"]])
        elif operation == "reset":
            self._snapshots.reset({"id": self._wire.id, "seed": request["seed"]})
        elif operation == "screenshot":
            return self._picture()
        else:
            self._fail("protocol", f"unknown operation `{operation}`")
        return {}

    def _picture(self) -> Json:
        if self._machine.shade.has_hidden:
            self._snapshots.replay({"id": self._wire.id, "picture": True})
        png = self._machine.display.png()
        return {"png": png} if png else {}

    def _frame(self) -> Json:
        frame = self._observer.frame(self._has_ended)
        if self._refusal:
            frame["refused"] = [{"agent": AGENT, "why": self._refusal}]
        if self._wants_insight:
            frame["insight"] = self._observer.insight()
        return frame

    def _read(self) -> Json:
        return self._wire.read() or self._forks.finish()

    def _set_alarm(self, seconds: float) -> None:
        self._is_playing = True
        if CAN_FORK:
            signal.setitimer(signal.ITIMER_REAL, seconds)

    def _on_alarm(self, _: int, frame: FrameType | None) -> None:
        if not self._is_playing:
            return
        thread = self._machine.scheduler.current.thread
        frame = sys._current_frames().get(thread.ident or 0, frame)
        if self._steps:
            self._fail_at("hang", "the game never finished its frame", frame)
        cause = "the game never drew a frame and never returned; if it is only slow, raise "
        self._fail_at("start", cause + "--connect-timeout", frame)

    def _fail_at(self, fault: str, cause: str, frame: Any = None) -> NoReturn:
        self._program.step_aside()
        sources = self._machine.sources
        self._fail(fault, _failures.describe_standstill(cause, frame or sys._getframe(), sources))

    def _fail(self, fault: str, message: str) -> NoReturn:
        machine = self._machine
        self._wire.report(fault, machine.without_scratch(message), insight=machine.code.news([]))
        self._forks.finish()


def _one_by_one(steps: Steps) -> Iterator[Json | None]:
    return chain.from_iterable(repeat(command, count) for command, count in steps)
