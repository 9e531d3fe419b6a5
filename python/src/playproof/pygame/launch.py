"""Serves a pygame game on the standard streams.

    python -B launch.py START_SECONDS STEP_SECONDS GAME.py [ARGUMENT...]

The seconds are Playproof's time limits. Old interpreters have to get as far as the message about
their version.
"""

import os
import sys
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType


class CachingLoader(SourceFileLoader):
    """Writes bytecode for our own files alone, since each crash is followed by a new start."""

    def get_code(self, fullname: str) -> "CodeType | None":
        sys.dont_write_bytecode = False
        try:
            return super().get_code(fullname)
        finally:
            sys.dont_write_bytecode = True


def launch() -> None:
    oldest = (3, 9)
    if sys.version_info < oldest:
        sys.exit("Playproof needs Python 3.9 or later, and " + sys.executable + " is older")
    # A set of texts has to have the same order in every run.
    if os.name == "posix" and os.environ.get("PYTHONHASHSEED") != "0":
        os.environ["PYTHONHASHSEED"] = "0"
        os.execv(sys.executable, [sys.executable, "-B", *sys.argv])
    sys.dont_write_bytecode = True
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [it for it in sys.path if os.path.realpath(it) != here]
    at_start = set(sys.modules)
    # Under a name of its own, neither the game nor an installed `playproof` can be taken for it.
    package = type(sys)("_playproof")
    package.__path__ = [os.path.dirname(here)]
    sys.modules[package.__name__] = package
    for folder in (here, os.path.dirname(here)):
        sys.path_importer_cache[folder] = FileFinder(folder, (CachingLoader, [".py"]))
    __import__("_playproof.pygame._main", fromlist=["serve"]).serve(sys.argv[1:], at_start)


if __name__ == "__main__":
    launch()
