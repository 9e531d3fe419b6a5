"""The command line of `python -m playproof.dask --explore`."""

import argparse
from pathlib import Path

from playproof.dask._folders import bundle
from playproof.dask._rounds import explore, join

_MOST_STREAMS = 65_535

parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
parser.add_argument("--rounds", metavar="N", type=int, default=4)
parser.add_argument("--corpus", metavar="FOLDER", type=Path)
parser.add_argument("--budget", "--steps", metavar="STEPS")
parser.add_argument("--time", metavar="TIME")
parser.add_argument("--workers", metavar="N", default="1")
parser.add_argument("--shrink-time", metavar="SECONDS")


def main(binary: str, own: argparse.Namespace, others: list[str], reporting: list[str]) -> int:
    """Explores on the cluster, and then replays what was found here, which gives the results."""
    flags, shared = parser.parse_known_args(others)
    if not 1 <= flags.rounds * (own.batches or 1) <= _MOST_STREAMS:
        parser.error(f"--rounds times --batches must be from 1 to {_MOST_STREAMS}")
    searching = [f"--jobs={own.jobs or 1}", f"--workers={flags.workers}", "--shrink-time=0"]
    searching += [f"--budget={flags.budget}"] * (flags.budget is not None)
    searching += [f"--time={flags.time}"] * (flags.time is not None)
    game = Path(own.explore)
    archive = bundle(own.out, {game} if game.is_file() else set())
    shape = (flags.rounds, own.batches)
    streams = explore(
        own.scheduler, archive, [*searching, *shared, own.explore], flags.corpus, shape
    )
    reporting += [f"--shrink-time={flags.shrink_time}"] * (flags.shrink_time is not None)
    return join([binary, "explore", *reporting, *shared, own.explore], streams, flags.corpus)
