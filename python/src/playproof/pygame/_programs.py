"""Keeps the game from opening a browser or starting a program. To the game, it has worked."""

from __future__ import annotations

import ctypes.util
import os
import shlex
import subprocess
import webbrowser
from collections.abc import Callable
from typing import Any

import pygame

from ._blocked import Blocked
from ._patches import put, replace

_SPAWNS = "spawnl spawnle spawnlp spawnlpe spawnv spawnve spawnvp spawnvpe"
_OTHER_PROCESSES = ("kill", "killpg")


class Programs:
    def __init__(self, blocked: Blocked, end_game: Callable[[int], None]) -> None:
        self._blocked, self._end_game = blocked, end_game
        self._is_lifted = False

    def install(self, allows_programs: bool, allows_browser: bool) -> None:
        for name in ("execv", "execve"):
            replace(os, name, self._exec)
        if allows_browser:
            put(webbrowser, "open", self._lifting(webbrowser.open))
        else:
            put(webbrowser, "open", self._browse)
            put(webbrowser, "get", lambda *_, **__: webbrowser)
        if allows_programs:
            return
        self._install_popen()
        replace(os, "system", self._pretend)
        replace(os, "startfile", self._pretend)
        for name in _SPAWNS.split():
            replace(os, name, lambda _, program, *__: self._pretend(program))
        for name in ("posix_spawn", "posix_spawnp"):
            if spawn := getattr(os, name, None):
                put(os, name, self._spawning(spawn))
        # These ask the system about its fonts and libraries.
        for name in ("initsysfonts", "initsysfonts_unix"):
            put(pygame.sysfont, name, self._lifting(getattr(pygame.sysfont, name)))
        put(ctypes.util, "find_library", self._lifting(ctypes.util.find_library))

    def _lifting(self, function: Any) -> Any:
        def lifted(*args: Any, **keywords: Any) -> Any:
            was_lifted, self._is_lifted = self._is_lifted, True
            try:
                return function(*args, **keywords)
            finally:
                self._is_lifted = was_lifted

        return lifted

    def _browse(self, url: str, *_: Any, **__: Any) -> bool:
        self._blocked.attempt(f"opening {url} in a browser", "allow_browser")
        return True

    def _pretend(self, command: Any, *_: Any) -> int:
        is_list = isinstance(command, (list, tuple))
        text = shlex.join(map(os.fsdecode, command)) if is_list else os.fsdecode(command)
        self._blocked.attempt(f"starting the program {text}", "allow_programs")
        return 0

    def _exec(self, _: Any, command: Any, *__: Any) -> None:
        self._blocked.note(f"the game has ended by handing over to {os.fsdecode(command[0])}")
        self._end_game(0)

    def _spawning(self, spawn: Any) -> Any:
        def spawn_nothing(path: Any, command: Any, *rest: Any, **keywords: Any) -> Any:
            if self._is_lifted:
                return spawn(path, command, *rest, **keywords)
            self._pretend(list(command))
            return spawn("/bin/sh", ["sh", "-c", ":"], {})

        return spawn_nothing

    def _install_popen(self) -> None:
        start: Any = self._lifting(subprocess.Popen.__init__)

        def start_nothing(process: Any, args: Any, *rest: Any, **keywords: Any) -> None:
            if self._is_lifted:
                start(process, args, *rest, **keywords)
                return
            self._pretend(args)
            self._blocked.has_withheld_output |= keywords.get("stdout") == subprocess.PIPE
            takes_input = keywords.get("stdin") == subprocess.PIPE and os.name == "posix"
            keywords |= {"shell": True, "executable": None, "cwd": None, "env": None}
            start(process, "cat >/dev/null" if takes_input else "exit 0", *rest[:1], **keywords)
            process.args = args
            if not takes_input:
                process.wait()

        put(subprocess.Popen, "__init__", start_nothing)


def keep_process_id(blocked: Blocked) -> None:
    """To the game, all its forks are one process, and it can signal no stranger."""
    real_id, first_id, fork = os.getpid, os.getpid(), getattr(os, "fork", None)
    kill = os.kill

    def signal_own(process: int, signal: int) -> None:
        if process == os.getpid():
            kill(real_id(), signal)
        elif signal == 0 or _is_child(process):
            kill(process, signal)
        else:
            blocked.note("blocked a signal to another process")

    def fork_for_game() -> int:
        assert fork is not None
        child: int = fork()
        if child == 0:
            put(os, "getpid", real_id)
        return child

    put(os, "getpid", lambda: first_id)
    put(os, "fork", fork_for_game)
    for name in _OTHER_PROCESSES:
        put(os, name, signal_own)


def _is_child(process: int) -> bool:
    try:
        return process > 0 and os.getpgid(process) == os.getpgid(0)
    except (OSError, AttributeError):
        return False
