"""One episode: its requests, and how it ends."""

import contextlib
import functools
import json
import traceback
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from playproof._driving import errors
from playproof._driving.errors import Inconclusive, Result, UsageError, Verdict
from playproof._driving.process import Process

__tracebackhide__ = True

_DONE = b'{"ok":null}\n'


def _encode(request: object) -> bytes:
    return json.dumps(request).encode() + b"\n"


@functools.lru_cache(maxsize=1024)
def _play_request(part: int, statements: str) -> bytes:
    return _encode({"play": [[part, statements]]})


class Episode:
    agents: list[str]
    entity_fields: list[str]

    def __init__(self, flags: Sequence[str]) -> None:
        self.result: Result | None = None
        self.is_running = True
        self.is_closed = False
        self._process = Process(flags)
        self._ending: Verdict | None = None
        self._together: dict[int, list[str]] | None = None

    @property
    def can_answer(self) -> bool:
        return self.is_running and self._together is None

    def begin(self, start: dict[str, Any]) -> None:
        try:
            greeting = self.ask({"version": 1, **start})
        except BaseException:
            self.is_closed = True
            self.abandon()
            raise
        self.agents, self.entity_fields = greeting["agents"], greeting["entity_fields"]
        for warning in greeting["warnings"]:
            warnings.warn(warning, stacklevel=3)

    def play(self, part: int, statements: str) -> None:
        if self._together is None:
            self._exchange(_play_request(part, statements))
        else:
            self._together.setdefault(part, []).append(statements)

    @contextlib.contextmanager
    def together(self) -> Iterator[None]:
        if self._together is not None:
            raise UsageError("`together` blocks don't nest")
        gathered = self._together = {}
        try:
            yield
        finally:
            self._together = None
        self.ask({"play": [[part, "\n".join(own)] for part, own in gathered.items()]})

    def ask(self, request: object) -> Any:
        if self._together is not None:
            raise UsageError("nothing can be read in a `together` block, which plays when it ends")
        return self._exchange(_encode(request))

    def doubt(self, part: int, reading: Result, statement: str) -> Inconclusive:
        """The error for a value that can't be relied on. `statement` doesn't pass without it."""
        error = Inconclusive(reading)
        own = {"reason": reading["reason"], "message": reading["message"]}
        self._claim(error, {"own": {"agent": part, "statement": statement, **own}})
        return error

    def close(
        self, error: BaseException | None = None, twin: tuple[int, str] | None = None
    ) -> None:
        """Ends it as a block that raised `error` does. `twin` stands for a failed `assert`."""
        if self.is_closed:
            return
        try:
            if error is None:
                self._judge()
            elif self.is_running and _is_failure(error):
                self._record(error, twin)
        finally:
            self.is_closed = True
            self.abandon()

    def abandon(self) -> None:
        if self.is_running:
            self.is_running = False
            self._process.kill()

    def _judge(self) -> None:
        if self._ending is None:
            self.ask({"end": "done"})
        elif not self._ending.was_examined:
            # An `except` that was meant for a failed goal must not hide a crash.
            raise self._ending

    def _record(self, error: BaseException, twin: tuple[int, str] | None) -> None:
        summary = _summary(error)
        owner, ending = getattr(error, "_origin", (None, None))
        if owner is not self:
            own = {"reason": "violated", "message": summary, "statement": "assert false"}
            ending = {"own": {"agent": 0, **own}}
        if twin:
            with contextlib.suppress(Verdict, UsageError):
                self.play(*twin)
        with contextlib.suppress(Verdict):
            self.ask({"end": ending})
        if (result := self.result) is None:
            return
        if isinstance(error, Verdict) and owner is self:
            error.adopt(result)
            return
        where = f"the game was at step {result['step']}, with {result['subject']}"
        error.__dict__.setdefault("__notes__", []).extend([where, *errors.evidence(result)])
        if summary != result["message"]:
            result.setdefault("notes", []).append(summary.partition("\n")[0])

    def _claim(self, error: Verdict, ending: object) -> None:
        """Notes how this episode ends if nothing catches `error`."""
        error.__dict__["_origin"] = self, ending

    def _exchange(self, request: bytes) -> Any:
        if not self.is_running:
            raise self._ending or UsageError("this episode has ended: start another")
        try:
            line = self._process.exchange(request)
        except BaseException:
            # After Ctrl-C, the next reply would be to the wrong request.
            self.abandon()
            raise
        return None if line == _DONE else self._understand(line)

    def _understand(self, line: bytes) -> Any:
        reply = json.loads(line or "{}")
        if "ok" in reply:
            return reply["ok"]
        if "refused" in reply:
            raise errors.error_of_refusal(reply["refused"])
        if "setback" in reply:
            setback = errors.error_of(reply["setback"])
            self._claim(setback, {"setback": reply["number"]})
            raise setback
        self.is_running = False
        complaint = self._process.wait()
        if "ended" not in reply:
            raise UsageError(f"`playproof drive` stopped: {complaint.strip() or 'it was killed'}")
        self.result = reply["ended"]
        if reply["ended"]["verdict"] != "pass":
            self._ending = errors.error_of(reply["ended"])
            raise self._ending
        return None


def _is_failure(error: BaseException) -> bool:
    """Unlike Ctrl-C, a skip or a refusal. What `pytest.fail` raises is no `Exception`."""
    kind = type(error).__name__
    if isinstance(error, UsageError) or kind in ("SkipTest", "Exit"):
        return False
    return kind == "Failed" or isinstance(error, Exception)


def _summary(error: BaseException) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    shown = [it for it in frames if not it[0].f_globals.get("__tracebackhide__")]
    place = f"{shown[-1][0].f_code.co_filename}:{shown[-1][1]}: " if shown else ""
    text = f"{place}{type(error).__name__}: {error}".removesuffix(": ")
    return text.encode(errors="replace").decode()[:2000]
