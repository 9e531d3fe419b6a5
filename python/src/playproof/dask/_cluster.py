"""Dealing out batches, and taking in what they give."""

import pickle
import sys
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import cloudpickle
from distributed import Client, as_completed

from playproof import _binary
from playproof.dask import _batch
from playproof.dask._folders import Refusal, conditions, journals, store

_BATCHES_PER_THREAD = 8
_RETRIES = 2


class _SentAsCode:
    """A task for machines that lack this package. Dask's own pickle would only name it."""

    def __init__(self, task: Callable[..., object]) -> None:
        self._task = task

    def __call__(self, *arguments: object, **options: object) -> object:
        return self._task(*arguments, **options)

    def __reduce__(self) -> tuple[object, ...]:
        for module in (_batch, _binary):
            cloudpickle.register_pickle_by_value(module)
        return pickle.loads, (cloudpickle.dumps(self._task),)


def connect(address: str) -> Client:
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Refusal(f"can't reach a Dask scheduler at {address}: {error}") from error
    if not client.nthreads():
        print("The cluster has no workers yet; waiting for one.", file=sys.stderr)
    return client


def answers(
    client: Client, task: Callable[..., object], numbers: list[int], **shared: Any
) -> Iterator[dict[str, bytes]]:
    """The files of each batch, as they come. Dask plays a lost worker's batches again."""
    futures = client.map(_SentAsCode(task), numbers, pure=False, retries=_RETRIES, **shared)
    for _, answer in as_completed(futures, loop=client.loop, with_results=True, raise_errors=False):
        if isinstance(answer, str):
            raise Refusal(answer)
        if not isinstance(answer, dict):
            cause = answer[1] if isinstance(answer, tuple) else answer
            raise Refusal(f"a batch could not be played: {cause}", 3)
        yield answer


def play(
    address: str, archive: bytes, arguments: list[str], out: Path, count: int | None, resume: bool
) -> list[Path]:
    """Plays `playproof run ARGUMENTS` as shards that end up in `out`, and gives their journals."""
    with connect(address) as client:
        threads = sum(client.nthreads().values())
        finished = journals(out)
        if resume and finished:
            count = count or next(iter(finished))[1]
        count = count or _BATCHES_PER_THREAD * max(threads, 2)
        for shard in [shard for shard in finished if not resume or shard[1] != count]:
            journal = finished.pop(shard)
            journal.replace(journal.with_name(f"{journal.name}.old"))
        # At least one batch is played, so that the merge sees whether the tests have changed.
        wanted = [number for number in range(1, count + 1) if (number, count) not in finished]
        _play_batches(client, wanted or [1], count, archive, arguments, out)
    return list(journals(out).values())


def _play_batches(
    client: Client, numbers: list[int], count: int, archive: bytes, arguments: list[str], out: Path
) -> None:
    kept = {conditions(path.open("rb")) for path in journals(out).values()}
    # As a task, unlike scattered data, it outlives the workers that hold it.
    sent = client.submit(bytes, archive, pure=False)
    task = partial(_batch.play_batch, count=count, arguments=arguments, out=str(out))
    batches = answers(client, task, numbers, bundle=sent)
    for done, answer in enumerate(batches, count - len(numbers) + 1):
        own = {conditions(BytesIO(answer[name])) for name in answer if name.startswith("shard-")}
        if kept and not own <= kept:
            raise Refusal(
                "the interrupted run had another game or other flags. Run it without --resume"
            )
        store(answer, out)
        if sys.stderr.isatty():
            print(f"\r{done} of {count} batches", end="\n" * (done == count), file=sys.stderr)
