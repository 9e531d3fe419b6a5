"""What is sent from the current folder, and what comes back to the output folder."""

import io
import os
import re
import tarfile
from pathlib import Path

MOST_BYTES = 256 << 20
_JOURNAL_START = b'{"playproof_journal":'


class Refusal(Exception):
    """Why there are no results, and the exit status that says so."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


def bundle(out: Path) -> bytes:
    """The current folder as an archive, without hidden files, caches and output folders."""
    size = 0

    def wanted(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        nonlocal size
        path = Path(member.name)
        is_cache = member.isdir() and (path / "CACHEDIR.TAG").exists()
        is_output = path.name in ("playproof-out", "__pycache__") or path.resolve() == out.resolve()
        if path.name.startswith(".") or is_cache or is_output:
            return None
        size += member.size
        if size > MOST_BYTES:
            raise Refusal(
                f"the current folder has more than {MOST_BYTES >> 20} MiB to send, at {path}. "
                "Start from the tests' own folder, and install the game on the workers"
            )
        return member if member.isfile() or member.isdir() else None

    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1, dereference=True) as archive:
        for name in sorted(os.listdir()):
            archive.add(name, filter=wanted)
    return packed.getvalue()


def journals(out: Path) -> dict[tuple[int, int], Path]:
    """The journals of shards in the folder, by number and count."""
    found = {}
    for path in sorted(out.glob("shard-*-of-*.jsonl")):
        name = re.fullmatch(r"shard-(\d+)-of-(\d+)\.jsonl", path.name)
        if name and _starts_with(path, _JOURNAL_START):
            found[int(name[1]), int(name[2])] = path
    return found


def store(files: dict[str, bytes], out: Path) -> None:
    """Writes a batch's files. Its journal comes last and whole, and so marks it as finished."""
    for name in sorted(files, key=lambda name: name.endswith(".jsonl")):
        path = out / name
        if out.resolve() not in path.resolve().parents:
            raise Refusal(f"a worker sent {name!r}, which is outside the output folder", 3)
        is_marked = path.suffix in (".rec", ".jsonl")
        if is_marked and path.exists() and not _starts_with(path, files[name][:8]):
            raise Refusal(f"{path}: it exists, and Playproof didn't write it")
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{path.name}.{os.getpid()}.part")
        draft.write_bytes(files[name])
        draft.replace(path)


def _starts_with(path: Path, start: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(start)) == start
