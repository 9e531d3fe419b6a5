import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from playproof._binary import find_binary
from playproof.dask._folders import Refusal, bundle

parser = argparse.ArgumentParser(
    prog="python -m playproof.dask",
    usage="%(prog)s [--scheduler ADDRESS] PATH... [flags of `playproof run`]\n"
    "       %(prog)s [--scheduler ADDRESS] --explore FILE [--rounds N] [flags of `explore`]",
    description="Plays tests on a Dask cluster, which is sent a copy of the current folder.",
    allow_abbrev=False,
)
parser.add_argument("--scheduler", metavar="ADDRESS", help="without it, tests are played here")
parser.add_argument("--explore", metavar="FILE", help="explore this game, in 4 rounds or --rounds")
parser.add_argument(
    "--batches", metavar="N", type=int, help="default: 8 for each worker thread, or 1 in each round"
)
parser.add_argument("--resume", action="store_true", help="keep an interrupted run's batches")
parser.add_argument("--out", metavar="DIR", type=Path, default=Path("playproof-out"))
parser.add_argument("--json", action="store_true")
parser.add_argument("--junit", metavar="FILE")
parser.add_argument("--jobs", "-j", metavar="N", help="threads in each batch; default: 1")
parser.add_argument("--shard", help=argparse.SUPPRESS)
parser.add_argument("--list", action="store_true", help=argparse.SUPPRESS)


def forget_last_run(binary: str, reporting: list[str]) -> None:
    """A merge of nothing removes the last results, which must not stand in for this run's."""
    with tempfile.TemporaryDirectory() as empty:
        subprocess.run([binary, "merge", *reporting, "--", empty], capture_output=True, check=False)


def test_files(binary: str, arguments: list[str]) -> set[Path]:
    """The files whose tests a local run would play."""
    listed = subprocess.run([binary, "run", "--list", *arguments], capture_output=True, check=False)
    lines = listed.stdout.decode(errors="replace")
    return {Path(name) for name in re.findall(r"^(.*?):\d+: ", lines, re.MULTILINE)}


def main() -> int:
    own, others = parser.parse_known_args()
    if own.shard or own.list:
        parser.error("--shard and --list are for `playproof run` itself")
    if own.batches is not None and own.batches < 1:
        parser.error("--batches must be at least 1")
    if own.explore and own.resume:
        parser.error("exploring has no --resume; --corpus goes on from the last run")
    binary = find_binary()
    reporting = [f"--out={own.out}", *["--json"] * own.json]
    reporting += [f"--junit={own.junit}"] if own.junit else []
    if not own.scheduler:
        local = ["--resume"] * own.resume + ([f"--jobs={own.jobs}"] if own.jobs else [])
        job = ["explore", own.explore] if own.explore else ["run"]
        command = [binary, *job, *reporting, *local, *others]
        # A parent would kill it at Ctrl-C, before it has stopped its games.
        if sys.platform != "win32":
            os.execv(binary, command)
        return subprocess.call(command)

    forget_last_run(binary, reporting)
    try:
        from playproof.dask import _exploring
        from playproof.dask._cluster import play
    except ModuleNotFoundError as error:
        raise Refusal(f"{error}: install playproof[dask]") from error
    if own.explore:
        return _exploring.main(binary, own, others, reporting)
    arguments = [f"--jobs={own.jobs or 1}", *others]
    archive = bundle(own.out, test_files(binary, [f"--out={own.out}", *others]))
    journals = play(own.scheduler, archive, arguments, own.out, own.batches, own.resume)
    status = subprocess.call([binary, "merge", *reporting, "--", own.out])
    if status in (0, 1, 3, 4):
        # The results are out, and a later --resume must not pass on the strength of them.
        for journal in journals:
            journal.unlink()
    return status


try:
    sys.exit(main())
except (Refusal, OSError) as error:
    print(f"error: {str(error).removeprefix('error: ')}", file=sys.stderr)
    sys.exit(error.status if isinstance(error, Refusal) else 2)
except KeyboardInterrupt:
    print("Interrupted. For tests, --resume keeps the batches that came back.", file=sys.stderr)
    sys.exit(130)
