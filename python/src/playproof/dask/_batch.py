"""What a worker does. It is sent as code, so a worker needs only the `playproof` program."""

import io
import json
import os
import subprocess
import tarfile
import tempfile
from pathlib import Path

from playproof._binary import find_binary

_OUT = Path("playproof-out")
_LOGS = "game-output"


def play_batch(
    number: int, bundle: bytes, count: int, arguments: list[str], out: str
) -> dict[str, bytes] | str:
    """Plays one shard in a new folder, and gives its files or else why the input is bad.

    It changes nothing outside that folder, so playing a batch twice is harmless.
    """
    with tempfile.TemporaryDirectory(prefix="playproof-batch-") as folder:
        with tarfile.open(fileobj=io.BytesIO(bundle)) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(folder)
        done = subprocess.run(
            [find_binary(), "run", f"--shard={number}/{count}", f"--out={_OUT}", *arguments],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode == 2:
            return done.stderr.strip()
        if done.returncode not in (0, 1, 3, 4):
            raise RuntimeError(f"playproof ended with status {done.returncode}: {done.stderr}")
        return _collect(Path(folder) / _OUT, f"batch-{number}-", out)


def _collect(folder: Path, prefix: str, out: str) -> dict[str, bytes]:
    """The files that a merge needs. Every batch numbers its logs from 1, so they get a prefix."""

    def mention(*parts: str | Path) -> bytes:
        return json.dumps(f"(kept in {os.path.join(*parts)}", ensure_ascii=False)[1:-1].encode()

    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if name.startswith(f"{_LOGS}/"):
            files[f"{_LOGS}/{prefix}{path.name}"] = path.read_bytes()
        elif name.startswith("shard-") and name.endswith(".jsonl"):
            old, new = mention(_OUT, _LOGS, ""), mention(out, _LOGS, prefix)
            files[name] = path.read_bytes().replace(old, new)
        elif path.is_file() and name not in ("report.html", "results.json"):
            files[name] = path.read_bytes()
    return files
