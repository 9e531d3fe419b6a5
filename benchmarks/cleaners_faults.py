"""Runs examples/cleaners sound and with each planted fault, and shrinks every kind of failure.

python3 benchmarks/cleaners_faults.py [PROGRAM [FIRST_SEED]]
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples/cleaners"
PROGRAM = sys.argv[1] if sys.argv[1:] else str(ROOT / "target/dist/playproof")
# What must be among each fault's failures: a check, or else words of the message.
CAUGHT_BY = {
    1: "no robot drives into an obstacle",
    2: "charging: post",
    3: "messages follow the ontology",
    4: "fipa-contract-net is followed",
    5: "no deadlock",
    6: "no livelock",
    7: "the rate is below 95%",
    8: "no battery runs flat",
}


def playproof(*args: object) -> tuple[int, list[dict[str, Any]], float]:
    """The exit status, the results, and the seconds of CPU time that all processes took."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [PROGRAM, *map(str, args), "--json"]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    if ran.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} ended with {ran.returncode}:\n{ran.stderr}")
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return ran.returncode, json.loads(ran.stdout)["results"], spent


def examine(fault: int, seeds: str, out: str) -> bool:
    flags = ["--seeds", seeds, "--set", f"fault={fault}", "--out", out, "--jobs", 1]
    status, results, spent = playproof("run", EXAMPLE, *flags)
    failures = [it for it in results if it["verdict"] == "fail"]
    print(f"fault {fault}: exit {status}, {len(failures)} failures, {spent:.1f} s", flush=True)
    if fault == 0:
        return status == 0
    caught = [it for it in failures if CAUGHT_BY[fault] in it["message"]]
    print(f"  {CAUGHT_BY[fault]}: {len({it['subject'] for it in caught})} of 5 seeds")
    is_well = bool(caught)
    kinds = {it.get("check", it["name"]): it for it in reversed(failures)}
    for kind, failure in kinds.items():
        _, [replayed], _ = playproof("replay", failure["recording"], "--out", out)
        _, [shrunk], _ = playproof("shrink", failure["recording"], "--out", out)
        ending = [(it["reason"], it.get("check")) for it in (failure, replayed, shrunk)]
        is_well &= len(set(ending)) == 1 and replayed["step"] == failure["step"]
        steps = f"{shrunk['original_steps']} steps to {shrunk['shrunk_steps']}"
        print(f"  {kind}: {steps} {shrunk.get('shrunk_settings', '')}", flush=True)
    return is_well


def main() -> None:
    first = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    with tempfile.TemporaryDirectory() as out:
        are_well = [examine(fault, f"{first}..{first + 4}", out) for fault in range(9)]
    sys.exit(0 if all(are_well) else 1)


main()
