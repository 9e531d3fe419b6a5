"""Times `playproof check` beside DuckDB and Reelay, and says whether its speed targets hold.

    cargo build --profile dist
    pip install duckdb reelay
    python3 benchmarks/check_speed.py

Needs Linux or macOS, and about 2 GB of temporary space. Every figure is the least CPU time of
several runs. Playproof's includes starting the process; the others' leave out starting Python.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ratio import ratio

# The peers run in processes of their own: a child's peak memory starts from its parent's.
DUCKDB = """
import sys, time, duckdb
db = duckdb.connect(config={"threads": 1})
db.execute("set enable_progress_bar = false")
start = time.process_time()
rows = db.execute(sys.argv[1], [sys.argv[2]]).fetchone()[0]
print(time.process_time() - start, rows)
"""
REELAY = """
import json, sys, time, reelay
# Reelay has past operators only; this is the past form of the same bounded response.
pattern = "historically(({s} -> once[30:100] {p}) and not(not({s}) since[100:] {p}))"
monitor = reelay.discrete_timed_monitor(pattern=pattern, condense=False)
start, rows = time.process_time(), 0
with open(sys.argv[1]) as lines:
    for rows, line in enumerate(lines, 1):
        verdict = monitor.update(json.loads(line))
assert verdict["value"]
print(time.process_time() - start, rows)
"""
SCANS = {
    "count the rows": "select count(*) from {reader}(?)",
    "read all columns": "select count(*), max(time), bool_or(p), bool_or(s) from {reader}(?)",
}
MOST_MEGABYTES = 30
NOISE = 1.25


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def steps(rows: int, low: int, high: int) -> Iterator[tuple[bool, bool]]:
    """Each p is answered by an s between low and high steps later."""
    dice = random.Random(1)
    while rows > high:
        delay = dice.randint(low, high)
        yield True, False
        yield from [(False, False)] * (delay - 1)
        yield False, True
        rows -= delay + 1
    yield from [(False, False)] * rows


def write_trace(path: Path, rows: int, low: int = 30, high: int = 100) -> Path:
    is_csv = path.suffix == ".csv"
    layout = "%d,%s,%s\n" if is_csv else '{"time": %d, "p": %s, "s": %s}\n'
    word = ("false", "true")
    with path.open("w") as file:
        file.write("time,p,s\n" if is_csv else "")
        numbered = enumerate(steps(rows, low, high))
        file.writelines(layout % (time, word[p], word[s]) for time, (p, s) in numbered)
    return path


def check(binary: Path, trace: Path, low: int = 30, high: int = 100) -> Cost:
    formula = f"always (p implies eventually[{low}, {high}] s)"
    command = [str(binary.resolve()), "check", "--json", "--jobs", "1", "-e", formula, str(trace)]
    with subprocess.Popen(
        command, cwd=trace.parent, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0 or [it["verdict"] for it in json.loads(output)["results"]] != ["pass"]:
        sys.exit(f"this should have passed: {command}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def check_broken(binary: Path, folder: Path, count: int) -> float:
    """The CPU time for this many properties that fail, and so are each shown with their line."""
    spec, trace = folder / "many.play", write_trace(folder / "many.csv", 100)
    spec.write_text("".join(f'property "{it}": always time > {it}\n' for it in range(count)))
    command = [str(binary.resolve()), "check", "--jobs", "1", str(spec), str(trace)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != 1:
        sys.exit(f"this should have failed: {command}")
    return usage.ru_utime + usage.ru_stime


def peer(program: str, rows: int, *arguments: str) -> float:
    output = subprocess.check_output([sys.executable, "-c", program, *arguments], text=True)
    seconds, rows_read = output.split()
    if int(rows_read) != rows:
        sys.exit(f"a peer read {rows_read} rows of {rows}")
    return float(seconds)


class Benchmark:
    def __init__(self, binary: Path, folder: Path, rows: int, repeats: int) -> None:
        self.binary, self.folder, self.rows, self.repeats = binary, folder, rows, repeats
        self.missed = False

    def best(self, trace: Path, low: int = 30, high: int = 100) -> Cost:
        costs = [check(self.binary, trace, low, high) for _ in range(self.repeats)]
        return Cost(min(it.seconds for it in costs), max(it.megabytes for it in costs))

    def time(self, what: str, ours: Cost, baseline: tuple[str, float], limit: float) -> None:
        self.missed |= not ratio(f"checking {what}", ours.seconds, baseline, "s", at_most=limit)
        self.missed |= ours.megabytes > MOST_MEGABYTES
        print(f"  {ours.megabytes:.0f} MB of {MOST_MEGABYTES} allowed, or this script's if more")

    def beside_duckdb(self, name: str, reader: str) -> None:
        trace = write_trace(self.folder / name, self.rows)
        ours = self.best(trace)
        print(f"{name}, {self.rows:,} rows\n  playproof check: {ours.seconds:.3f} s")
        scans = []
        for scan, query in SCANS.items():
            arguments = query.format(reader=reader), str(trace)
            scans.append(min(peer(DUCKDB, self.rows, *arguments) for _ in range(self.repeats)))
            print(f"  DuckDB, {scan}: {scans[-1]:.3f} s")
        if trace.suffix == ".jsonl":
            print(f"  Reelay, fed from Python, once: {peer(REELAY, self.rows, str(trace)):.3f} s")
        self.time(name, ours, ("DuckDB's quicker scan", min(scans)), 1)

    def bounds(self) -> None:
        print("bounds")
        costs = []
        for high in (10, 100, 1000):
            low = high * 3 // 10
            trace = write_trace(self.folder / "bounds.csv", self.rows, low, high)
            costs.append(self.best(trace, low, high))
            print(f"  [{low}, {high}]: {costs[-1].seconds:.3f} s")
        self.time("with a bound of 1,000", costs[-1], ("a bound of 10", costs[0].seconds), NOISE)

    def length(self) -> None:
        short, long = (
            self.best(write_trace(self.folder / "long.csv", self.rows * times)) for times in (1, 10)
        )
        self.time("a long trace", long, ("a tenth of the rows", short.seconds), 10 * NOISE)

    def properties(self) -> None:
        few, many = (
            min(check_broken(self.binary, self.folder, count) for _ in range(self.repeats))
            for count in (2_000, 20_000)
        )
        baseline = ("2,000", few)
        self.missed |= not ratio("checking 20,000 properties", many, baseline, "s", at_most=12)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default = Path(__file__).parent.parent / "target/dist/playproof"
    parser.add_argument("--binary", type=Path, default=default)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if not options.binary.exists():
        parser.error(f"{options.binary} is missing: run `cargo build --profile dist`")
    if subprocess.run([sys.executable, "-c", "import duckdb, reelay"], check=False).returncode:
        parser.error("the peers are missing: run `pip install duckdb reelay`")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(options.binary, Path(folder), options.rows, options.repeats)
        benchmark.beside_duckdb("trace.csv", "read_csv")
        benchmark.beside_duckdb("trace.jsonl", "read_ndjson")
        benchmark.bounds()
        benchmark.length()
        benchmark.properties()
    return int(benchmark.missed)


if __name__ == "__main__":
    sys.exit(main())
