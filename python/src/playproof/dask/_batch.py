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
CORPUS = "corpus"
FOUND = "found"
_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_TO_STOP = 5


def play_batch(
    number: int, bundle: bytes, count: int, arguments: list[str], out: str
) -> dict[str, bytes] | str:
    """Plays one shard in a new folder, and gives its files or else why the input is bad.

    It changes nothing outside that folder, so playing a batch twice is harmless.
    """
    with tempfile.TemporaryDirectory(prefix="playproof-batch-") as folder:
        _unpack(bundle, folder)
        shard = [f"--shard={number}/{count}", f"--out={_OUT}"]
        status, complaints = _run_while_wanted([find_binary(), "run", *shard, *arguments], folder)
        if status == 2:
            return complaints.strip()
        if status not in (0, 1, 3, 4):
            raise RuntimeError(f"playproof ended with status {status}: {complaints}")
        return _collect(Path(folder) / _OUT, f"batch-{number}-", out)


def explore_batch(
    stream: int, bundle: bytes, carried: dict[str, bytes], arguments: list[str]
) -> dict[str, bytes] | str:
    """Explores one stream from the files that the last round left, and gives its own.

    Those include which body is the player, since finding that out takes some play.
    """
    with tempfile.TemporaryDirectory(prefix="playproof-batch-") as name:
        folder, out = Path(name, "game"), Path(name, "out")
        _unpack(bundle, str(folder))
        for path, content in carried.items():
            (out / path).parent.mkdir(parents=True, exist_ok=True)
            (out / path).write_bytes(content)
        part = [f"--stream={stream}", f"--corpus={out / CORPUS}", f"--out={out}"]
        command = [find_binary(), "explore", *part, *arguments]
        status, complaints = _run_while_wanted(command, str(folder))
        if status == 2:
            return complaints.strip()
        own = list(out.glob(f"{CORPUS}/*-stream{stream}.json"))
        if status not in (0, 1, 4) or not own:
            raise RuntimeError(
                f"playproof ended with status {status}: {_causes(out) or complaints}"
            )
        own += out.glob("routes/player-*")
        found = [line for line in complaints.splitlines() if line.startswith("Found with seed")]
        files = {path.relative_to(out).as_posix(): path.read_bytes() for path in own}
        return files | {FOUND: "\n".join(found).encode()}


def _causes(out: Path) -> str:
    documents = [json.loads(path.read_bytes()) for path in out.glob("results.json")]
    return "; ".join(it["message"] for each in documents for it in each["results"] if it["message"])


def _unpack(bundle: bytes, folder: str) -> None:
    Path(folder).mkdir(exist_ok=True)
    with tarfile.open(fileobj=io.BytesIO(bundle)) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)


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
