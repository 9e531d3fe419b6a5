"""Compare the temporal monitor with flloat, an independent implementation of finite-trace LTL.

    pip install flloat==0.3.0
    python conformance/monitor_vs_flloat.py

Each case is a seeded random formula and trace. The two must agree on whether the formula holds
and, for a failed `always`, on the first step at which its body is false. flloat has no bounds, so
step bounds are unrolled into `next`. It has no past operators, time or missing values either.
"""

import argparse
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from flloat import ltlf  # type: ignore

ATOMS = 3
TRACES_PER_FORMULA = 10
UNARY = ["not", "next", "weak_next", "always", "eventually"]
BINARY = ["and", "or", "implies", "until", "weak_until", "release", "strong_release"]
BOUNDED = ["always", "eventually", "until"]

Trace = list[dict[str, bool]]


@dataclass(frozen=True)
class Formula:
    """An operator with its operands, or the number of an atom."""

    name: str
    operands: tuple["Formula", ...] = ()
    low: int = 0
    high: int | None = None

    def __str__(self) -> str:
        words = [self.name]
        if self.name in BOUNDED:
            words += [str(self.low), "inf" if self.high is None else str(self.high)]
        return " ".join(words + [str(operand) for operand in self.operands])


def random_formula(rng: random.Random, depth: int) -> Formula:
    if depth == 0 or rng.random() < 0.1:
        return Formula(str(rng.randrange(ATOMS)))
    name = rng.choice(UNARY + BINARY)
    count = 1 if name in UNARY else 2
    operands = tuple(random_formula(rng, depth - 1) for _ in range(count))
    if name not in BOUNDED or rng.random() < 0.5:
        return Formula(name, operands)
    low = rng.randrange(3)
    return Formula(name, operands, low, rng.choice([None, low, low + 1, low + 3]))


def random_trace(rng: random.Random) -> Trace:
    chances = {f"p{atom}": rng.choice([0.2, 0.5, 0.8]) for atom in range(ATOMS)}
    return [
        {atom: rng.random() < chance for atom, chance in chances.items()}
        for _ in range(rng.randint(1, 10))
    ]


def until(
    hold: ltlf.LTLfFormula, goal: ltlf.LTLfFormula, low: int, high: int | None
) -> ltlf.LTLfFormula:
    if low == 0 and high is None:
        return ltlf.LTLfUntil([hold, goal])
    if high == 0:
        return goal
    rest = until(hold, goal, max(low - 1, 0), None if high is None else high - 1)
    later = ltlf.LTLfAnd([hold, ltlf.LTLfNext(rest)])
    return later if low > 0 else ltlf.LTLfOr([goal, later])


def translate(formula: Formula) -> ltlf.LTLfFormula:
    if not formula.operands:
        return ltlf.LTLfAtomic(f"p{formula.name}")
    operands = [translate(operand) for operand in formula.operands]
    p, q = operands[0], operands[-1]
    bounds = (formula.low, formula.high)
    match formula.name:
        case "not":
            return ltlf.LTLfNot(p)
        case "next":
            return ltlf.LTLfNext(p)
        case "weak_next":
            return ltlf.LTLfWeakNext(p)
        case "always" if bounds == (0, None):
            return ltlf.LTLfAlways(p)
        case "always":
            return ltlf.LTLfNot(until(ltlf.LTLfTrue(), ltlf.LTLfNot(p), *bounds))
        case "eventually" if bounds == (0, None):
            return ltlf.LTLfEventually(p)
        case "eventually":
            return until(ltlf.LTLfTrue(), p, *bounds)
        case "and":
            return ltlf.LTLfAnd([p, q])
        case "or":
            return ltlf.LTLfOr([p, q])
        case "implies":
            return ltlf.LTLfImplies([p, q])
        case "until":
            return until(p, q, *bounds)
        case "weak_until":
            return ltlf.LTLfOr([ltlf.LTLfUntil([p, q]), ltlf.LTLfAlways(p)])
        case "release":
            return ltlf.LTLfRelease([p, q])
        case "strong_release":
            return ltlf.LTLfUntil([q, ltlf.LTLfAnd([p, q])])
    raise ValueError(formula.name)


def ask_monitor(cases: list[tuple[Formula, Trace]]) -> list[str]:
    lines = []
    for formula, trace in cases:
        steps = ("".join(str(int(value)) for value in step.values()) for step in trace)
        lines.append(f"{formula}\t{' '.join(steps)}\n")
    answers = subprocess.run(
        ["cargo", "run", "-q", "-p", "playproof-monitor", "--example", "judge"],
        cwd=Path(__file__).parent.parent,
        input="".join(lines),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return answers.stdout.splitlines()


def agrees(formula: Formula, trace: Trace, answer: str) -> bool:
    verdict, step = answer.split()
    if translate(formula).truth(trace, 0):
        return verdict in ("Pass", "NoTrigger")
    if verdict not in ("Violated", "Unfinished"):
        return False
    if formula.name != "always":
        return True
    body = translate(formula.operands[0])
    steps = range(formula.low, len(trace))
    return int(step) == next(i for i in steps if not body.truth(trace, i))


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare the monitor with flloat.")
    parser.add_argument("--formulas", type=int, default=12_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    rng = random.Random(arguments.seed)
    cases = []
    for _ in range(arguments.formulas):
        formula = random_formula(rng, rng.randint(2, 4))
        if rng.random() < 0.25:
            formula = Formula("always", (formula,))
        cases += [(formula, random_trace(rng)) for _ in range(TRACES_PER_FORMULA)]

    answers = ask_monitor(cases)
    disagreements = 0
    for (formula, trace), answer in zip(cases, answers, strict=True):
        if not agrees(formula, trace, answer):
            disagreements += 1
            print(f"{formula} on {trace}: the monitor says {answer}")
    false = sum(answer.startswith(("Violated", "Unfinished")) for answer in answers)
    print(f"{len(cases)} cases, {false} of them false: {disagreements} disagreements")
    return 1 if disagreements or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
