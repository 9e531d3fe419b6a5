"""Snapshots of a game that has no `save`. Only systems that can fork may import this."""

import json
import os
import stat
import tempfile
from collections.abc import Callable
from pathlib import Path

from playproof import _forks
from playproof._game import Game, Json
from playproof._snapshots import Snapshots


class ForkedSnapshots(Snapshots):
    """Copies of the process, for a game whose `reset` with a seed starts it afresh.

    A fork has none of the game's threads, and doesn't turn back a simulator at the other end of a
    socket. If the game has come to have either, a snapshot is the requests that led to it.
    """

    def __init__(
        self, streams: set[int], play: Callable[[Json], object], report: Callable[[str], None]
    ) -> None:
        self._own_channels, self._play, self._report = streams | {0, 1, 2}, play, report
        self._history: list[Json] = []
        self._histories: dict[str, list[Json]] = {}
        self._forks: _forks.Forks | None = None
        self._folder = Path()

    def is_sound(self) -> bool:
        """Whether a fork would now be a whole copy of the game."""
        return _forks.is_sound() and _channels() <= self._own_channels

    def note(self, request: Json) -> None:
        if request["op"] == "reset":
            self._history, self._histories = [], {}
            if self._forks:
                self.free({"snapshots": {it.stem for it in self._folder.iterdir()}})
        self._history.append(request)

    def save(self, game: Game, request: Json) -> Json:
        name = str(request["snapshot"])
        self.free({"snapshots": [name]})
        if not self.is_sound():
            self._keep_history(name)
            return {}
        self._forks = self._forks or self._start()
        # A fork that is restored goes on from here, and answers the request that woke it.
        if (woken_by := self._forks.save(name)) is not None:
            return {"id": json.loads(woken_by)}
        return {}

    def restore(self, game: Game, request: Json) -> Json:
        name = str(request["snapshot"])
        if self._forks and name in self._forks.names():
            if not self.is_sound():
                game.close()
            self._forks.restore(name, json.dumps(request["id"]).encode())
        self._history = self._history_of(name)
        for earlier in self._history:
            self._play(earlier)
        return {}

    def free(self, request: Json) -> Json:
        for name in map(str, request["snapshots"]):
            self._histories.pop(name, None)
            if self._forks:
                self._forks.free(name)
                (self._folder / f"{name}.json").unlink(missing_ok=True)
        return {}

    def _keep_history(self, name: str) -> None:
        # Once there are forks, what one process holds is lost when another takes over.
        if self._forks:
            (self._folder / f"{name}.json").write_text(json.dumps(self._history))
        else:
            self._histories[name] = list(self._history)

    def _history_of(self, name: str) -> list[Json]:
        if name in self._histories:
            return list(self._histories[name])
        return list(json.loads((self._folder / f"{name}.json").read_text()))

    def _start(self) -> _forks.Forks:
        """Only a search pays for this: a plain test never saves."""
        self._folder, forks = _start_forks(self._report)
        self._own_channels = _channels()
        return forks


class FreshStarts:
    """Gives each episode a copy of the process as it was before the first."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._forks: _forks.Forks | None = None

    def turn_back(self, reset: Json) -> Json:
        """It returns in the fresh process, with the `reset` that this is to answer."""
        if self._forks:
            self._forks.restore("start", json.dumps(reset).encode())
        self._forks = _start_forks(self._report)[1]
        woken_by = self._forks.save("start")
        return reset if woken_by is None else dict(json.loads(woken_by))


def _start_forks(report: Callable[[str], None]) -> tuple[Path, _forks.Forks]:
    def report_death(how: str) -> None:
        if how != "exited with status 0":
            report(f"the game {how}")

    folder = tempfile.mkdtemp("-forks", dir=os.environ.get("PLAYPROOF_SCRATCH"))
    forks = _forks.Forks(folder, report_death)
    forks.start()
    return Path(folder), forks


def _channels() -> set[int]:
    """The descriptors that lead out of this process: sockets, pipes and devices."""
    harmless = {os.stat(it).st_rdev for it in (os.devnull, "/dev/urandom")}
    found = set()
    for descriptor in map(int, os.listdir("/dev/fd")):
        try:
            status = os.fstat(descriptor)
        except OSError:
            continue
        is_device = stat.S_ISCHR(status.st_mode) and status.st_rdev not in harmless
        if is_device or stat.S_ISSOCK(status.st_mode) or stat.S_ISFIFO(status.st_mode):
            found.add(descriptor)
    return found
