"""What is sent from the current folder, and what comes back to the output folder."""

import io
import os
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

MOST_BYTES = 256 << 20
_JOURNAL_START = b'{"playproof_journal":'


class Refusal(Exception):
    """Why there are no results, and the exit status that says so."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


def bundle(out: Path, tests: set[Path]) -> bytes:
    """The current folder as an archive, without hidden files, caches and output folders."""
    packed, size, sent = io.BytesIO(), 0, set()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1, dereference=True) as archive:
        for path in _worth_sending(Path(), out.resolve()):
            size += path.stat().st_size if path.is_file() else 0
            if size > MOST_BYTES:
                raise Refusal(
                    f"the current folder has more than {MOST_BYTES >> 20} MiB to send, at {path}. "
                    "Start from the tests' own folder, and install the game on the workers"
                )
            archive.add(path, recursive=False)
            sent.add(path)
    if unsent := sorted(it for it in tests - sent if it.exists() and not _leads_out(it)):
        raise Refusal(f"{unsent[0]}: workers aren't sent hidden files, caches or output folders")
    return packed.getvalue()


def _leads_out(path: Path) -> bool:
    return path.is_absolute() or ".." in path.parts


def _worth_sending(folder: Path, out: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        is_output = path.name in ("playproof-out", "__pycache__") or path.resolve() == out
        if path.name.startswith(".") or is_output:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path / "CACHEDIR.TAG").exists():
            yield path
            yield from _worth_sending(path, out)


def conditions(journal: BinaryIO) -> str:
    """What a journal says of the game's build, and of what is kept of each episode."""
    with journal:
        found = re.search(rb'"conditions":"(\w*)"', journal.readline())
    return found[1].decode() if found else ""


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
