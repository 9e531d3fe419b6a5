"""Running the binary in $PLAYPROOF as a user would."""

import contextlib
import ctypes
import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any

PR_SET_CHILD_SUBREAPER = 36


def cpu_seconds() -> float:
    """Those of all the processes that have been started, once they have ended."""
    # A browser's processes outlive their parents, and count only for whoever inherits them.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def playproof(folder: Path, *args: str) -> tuple[list[dict[str, Any]], float]:
    """The results, and the CPU seconds that they took."""
    before = cpu_seconds()
    done = subprocess.run(
        [os.environ["PLAYPROOF"], *args, "--json"],
        cwd=folder,
        env=os.environ | {"XDG_STATE_HOME": str(folder / "user")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout, done.stderr
    seconds = cpu_seconds() - before
    return json.loads(done.stdout)["results"], seconds
