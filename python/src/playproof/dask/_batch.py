"""What a worker does. It is sent as code, so a worker needs only the `playproof` program."""

import contextlib
import io
import json
import os
import subprocess
import tarfile
import tempfile
from pathlib import Path

from distributed import get_worker

from playproof._binary import find_binary

_OUT = Path("playproof-out")
_LOGS = "game-output"
_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_TO_STOP = 5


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
        shard = [f"--shard={number}/{count}", f"--out={_OUT}"]
        status, complaints = _run_while_wanted([find_binary(), "run", *shard, *arguments], folder)
        if status == 2:
            return complaints.strip()
        if status not in (0, 1, 3, 4):
            raise RuntimeError(f"playproof ended with status {status}: {complaints}")
        return _collect(Path(folder) / _OUT, f"batch-{number}-", out)


def _run_while_wanted(command: list[str], folder: str) -> tuple[int, str]:
    """Dask can't stop a task that is running: it only marks it, once its client has gone."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with subprocess.Popen(
        command,
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as run:
        while task.state != "cancelled":
            with contextlib.suppress(subprocess.TimeoutExpired):
                complaints = run.communicate(timeout=_SECONDS_BETWEEN_LOOKS)[1]
                return run.returncode, complaints
        run.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            run.communicate(timeout=_SECONDS_TO_STOP)
        run.kill()
    raise RuntimeError("the batch was cancelled")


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
