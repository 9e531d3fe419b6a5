"""One exploration on a cluster. In each round, every batch goes on from what all have found."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from distributed import Client

from playproof.dask import _batch
from playproof.dask._cluster import answers, connect
from playproof.dask._folders import store


def explore(
    address: str,
    archive: bytes,
    arguments: list[str],
    corpus: Path | None,
    shape: tuple[int, int | None],
) -> dict[str, bytes]:
    """Plays so many rounds of so many batches, and gives the files of the last round's streams."""
    rounds, count = shape
    kept = corpus.glob("corpus-*.json") if corpus else []
    carried = {f"{_batch.CORPUS}/{path.name}": path.read_bytes() for path in kept}
    told: set[str] = set()
    with connect(address) as client:
        count = count or max(sum(client.nthreads().values()), 2)
        # As a task, unlike scattered data, it outlives the workers that hold it.
        sent = client.submit(bytes, archive, pure=False)
        for done in range(rounds):
            streams = list(range(done * count + 1, (done + 1) * count + 1))
            carried = _play_round(client, streams, (sent, carried), arguments, told)
            print(f"Round {done + 1} of {rounds} is over", file=sys.stderr)
    return carried


def _play_round(
    client: Client,
    streams: list[int],
    given: tuple[object, dict[str, bytes]],
    arguments: list[str],
    told: set[str],
) -> dict[str, bytes]:
    task = partial(_batch.explore_batch, arguments=arguments)
    carried: object = client.submit(dict, given[1], pure=False)
    files = {}
    for answer in answers(client, task, streams, bundle=given[0], carried=carried):
        for line in answer.pop(_batch.FOUND).decode().splitlines():
            if line not in told:
                told.add(line)
                print(line, file=sys.stderr)
        files.update(answer)
    return files


def join(command: list[str], streams: dict[str, bytes], corpus: Path | None) -> int:
    """Replays the streams here. Their files tell of failures in this build, so none is kept."""
    with tempfile.TemporaryDirectory(prefix="playproof-corpus-") as name:
        folder = Path(name)
        store(streams, folder)
        joined = folder / _batch.CORPUS
        store(_whole_files(corpus) if corpus else {}, joined)
        status = subprocess.call([*command, "--join", f"--corpus={joined}"])
        if corpus:
            store(_whole_files(joined), corpus)
    return status


def _whole_files(corpus: Path) -> dict[str, bytes]:
    paths = corpus.glob("corpus-*.json")
    return {path.name: path.read_bytes() for path in paths if "-stream" not in path.name}
