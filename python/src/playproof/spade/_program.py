"""The script, run as `python SCRIPT ARGUMENT...` would, with someone at its console."""

import asyncio
import builtins
import difflib
import getpass
import re
import sys
import threading
from collections.abc import Callable
from types import ModuleType
from typing import Any

from playproof._game import AdapterError, Json
from playproof.pygame._patches import replace
from playproof.pygame._sources import Sources

_OPTION = re.compile(r"--([a-zA-Z][\w-]*)")


class Program:
    """`options` are those of the game's parameters that go on the script's command line."""

    def __init__(self, command: list[str], options: Json) -> None:
        try:
            self.sources = Sources(command[0])
        except OSError as error:
            raise AdapterError(f"can't read {command[0]}: {error.strerror}") from None
        except SyntaxError as error:
            raise AdapterError(f"{command[0]}:{error.lineno}: {error.msg}") from None
        flags = filter(None, map(_OPTION.fullmatch, self.sources.facts.texts))
        self.flags = {it[1].replace("-", "_"): it[0] for it in flags}
        self._command = [*command, *(word for it in options.items() for word in self._words(*it))]
        self.main = ModuleType("__main__")
        self.has_ended = False

    def _words(self, name: str, value: Any) -> list[str]:
        if name not in self.flags:
            close = difflib.get_close_matches(name, self.flags, 1)
            hint = f"; did you mean `{close[0]}`?" if close else ""
            raise AdapterError(f"`{name}` is no setting, and the program has no `--{name}`{hint}")
        if isinstance(value, bool):
            return [self.flags[name]] * value
        return [self.flags[name], str(value)]

    def install_console(self, answers: list[str], give_up: Callable[[str], None]) -> None:
        def answer(prompt: object = "") -> str:
            if not answers:
                give_up(
                    f"the program asks {str(prompt).strip()!r} at the console. Give its answers "
                    'in order, but for passwords: `answers = "ann@localhost, bob@localhost"`'
                )
                raise EOFError
            print(prompt, answers[0], sep="")
            return answers.pop(0)

        replace(builtins, "input", answer)
        replace(getpass, "getpass", lambda *_, **__: "password")

    def start(self) -> None:
        threading.Thread(target=self._run, name="MainThread", daemon=False).start()

    def _run(self) -> None:
        sources = self.sources
        vars(self.main).update(__file__=sources.script, __package__=sources.package)
        sys.modules["__main__"], sys.argv = self.main, self._command
        sys.path[:0] = dict.fromkeys([sources.import_root, sources.folder])
        # A main thread gets a loop by asking for one.
        asyncio.set_event_loop(asyncio.new_event_loop())
        try:
            source = sources.files[sources.script][0]
            exec(compile(source, sources.script, "exec"), vars(self.main))  # noqa: S102
        except SystemExit as error:
            if error.code not in (0, None):
                raise RuntimeError(f"the program exited with {error.code!r}") from error
        finally:
            self.has_ended = True
