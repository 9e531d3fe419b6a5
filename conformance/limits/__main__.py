"""Tries docs/reference/limits.md from below and above: `python3 conformance/limits [TEXT]`."""

import math
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import sizes
import work
from sizes import ROOT, Case

BINARY = os.environ.get("PLAYPROOF") or str(ROOT / "target/release/playproof")
MEMORY, SECONDS = 4 << 30, 60
CASES = work.CASES | sizes.CASES


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def attempt(case: Case) -> tuple[bool | None, str]:
    """Whether it was refused, or None if it broke down, and an account."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as printed:
        for name, text in case[0].items():
            Path(folder, name).write_text(text)
        process = subprocess.Popen(
            [BINARY, *case[1]],
            cwd=folder,
            stdout=printed,
            stderr=printed,
            preexec_fn=cap,  # noqa: PLW1509 - this script has no threads
        )
        _, ending, usage = os.wait4(process.pid, 0)
        printed.seek(0)
        status, text = os.waitstatus_to_exitcode(ending), printed.read(300).decode(errors="replace")
    gave_up = any(sign in text for sign in (": stalled", ": budget", "flood"))
    broke_down = not 0 <= status <= 4 or ": crash" in text or ": hang" in text
    is_refused = None if broke_down else status in (2, 3) or gave_up
    cost = f"{usage.ru_utime + usage.ru_stime:5.1f} s {usage.ru_maxrss / 1024:5.0f} MB"
    return is_refused, f"{cost}  {' '.join(text.split())[:150]}"


def main() -> int:
    row = r"(?m)^\| (.*) \| ([\d,]+)( MiB| KiB)? \|$"
    wrong = 0
    for what, number, unit in re.findall(row, (ROOT / "docs/reference/limits.md").read_text()):
        limit = int(number.replace(",", "")) << {"": 0, " KiB": 10, " MiB": 20}[unit]
        make = next(make for start, make in CASES.items() if what.startswith(start))
        if all(text in what for text in sys.argv[1:]):
            print(what, flush=True)
            for size, is_past in (limit * 9 // 10, False), (math.ceil(limit * 1.1), True):
                is_refused, account = attempt(make(size))
                wrong += is_refused != is_past
                print(f"  {'ok   ' if is_refused == is_past else 'WRONG'} {account}", flush=True)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
