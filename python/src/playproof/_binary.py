"""Finding the `playproof` program."""

import os
import shutil
import sysconfig


def find_binary() -> str:
    """The one that `$PLAYPROOF` names, or else this Python's own, or else the first on `PATH`."""
    folders = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    name = os.environ.get("PLAYPROOF") or "playproof"
    found = shutil.which(name, path=folders)
    if found is None:
        raise FileNotFoundError(f"there is no program `{name}`: put it on PATH, or set PLAYPROOF")
    return os.path.abspath(found)
