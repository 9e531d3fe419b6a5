"""Running the binary in $PLAYPROOF as a user would."""

import json
import os
import resource
import subprocess
from pathlib import Path
from typing import Any


def playproof(folder: Path, *args: str) -> tuple[list[dict[str, Any]], float]:
    """The results, and the CPU seconds that they took."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(
        [os.environ["PLAYPROOF"], *args, "--json"],
        cwd=folder,
        env=os.environ | {"XDG_STATE_HOME": str(folder / "user")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout, done.stderr
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return json.loads(done.stdout)["results"], seconds
