"""Going back: by fork where that makes a true copy, and else by replay from the start."""

from __future__ import annotations

import json
import os
from typing import Any, NoReturn

from .._forks import CAN_FORK, Forks, is_sound
from ._machine import Machine
from ._wire import Json

_FRESH = "fresh"

Steps = list[list[Any]]
"""Each command, with the number of times in a row that it was given."""


class Snapshots:
    """A note that goes to another process has the request's `id`, and perhaps what to replay."""

    def __init__(self, forks: Forks, machine: Machine) -> None:
        self.seed = 0
        self._forks, self._machine = forks, machine
        self._history: Steps = []
        self._routes = os.path.join(machine.scratch, "routes")
        os.mkdir(self._routes)

    def note_step(self, command: Json | None) -> None:
        if self._history and self._history[-1][0] == command:
            self._history[-1][1] += 1
        else:
            self._history.append([command, 1])

    def keep_fresh(self) -> Json | None:
        """Save the process before it has seen the game. It returns again for each later episode."""
        return self._fork(_FRESH) if CAN_FORK else None

    def reset(self, note: Json) -> NoReturn:
        self.free([it for it in self._forks.names() if it != _FRESH] + os.listdir(self._routes))
        self._forks.restore(_FRESH, json.dumps(note).encode())

    def save(self, name: str) -> Json | None:
        """It returns again with a note at each restore, unless that is by replay."""
        self.free([name])
        if is_sound() and not self._machine.network.is_in_use():
            return self._fork(name)
        with open(os.path.join(self._routes, name), "w") as file:
            json.dump({"seed": self.seed, "steps": self._history}, file)
        return None

    def restore(self, name: str, note: Json) -> NoReturn:
        if os.path.exists(route := os.path.join(self._routes, name)):
            with open(route) as file:
                name, note = _FRESH, note | json.load(file)
        self._forks.restore(name, json.dumps(note).encode())

    def replay(self, note: Json) -> NoReturn:
        """Come to this moment again from the start."""
        route = {"seed": self.seed, "steps": self._history}
        self._forks.restore(_FRESH, json.dumps(note | route).encode())

    def free(self, names: list[str]) -> None:
        for name in names:
            self._forks.free(name)
            if os.path.exists(route := os.path.join(self._routes, name)):
                os.unlink(route)

    def _fork(self, name: str) -> Json | None:
        home, files = self._machine.home, self._machine.files
        if self._machine.mixer:
            self._machine.mixer.stop_decoding()
        with files.really(home.folder):
            home.remember()
        note = self._forks.save(name)
        if note is None:
            return None
        with files.really(home.folder):
            home.put_back()
        resumed: Json = json.loads(note)
        return resumed
