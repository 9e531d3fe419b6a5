"""How a test that doesn't pass says so."""

import re
from pathlib import Path
from typing import Any

# One result, as `docs/results.schema.json` has it.
Result = dict[str, Any]


class Verdict(Exception):
    """What `Failure`, `Inconclusive` and `GameError` share."""

    step: int | None
    """The step concerned, counted from 0."""
    check: str | None
    """The property or assertion that decided it, if one did."""
    recording: Path | None
    """The file for `playproof replay`. A value that can't be read has one once the block ends."""

    def __init__(self, result: Result) -> None:
        self.was_examined = False
        self.adopt(result)

    @property
    def reason(self) -> str:
        """Why, in a word, such as `violated`, `unreachable` or `stale`."""
        self.was_examined = True
        return str(self.result["reason"])

    def adopt(self, result: Result) -> None:
        self.result, self.step, self.check = result, result.get("step"), result.get("check")
        self.recording = Path(result["recording"]) if "recording" in result else None
        self.args = (account(result),)

    def __reduce__(self) -> tuple[type["Verdict"], tuple[Result]]:
        return type(self), (self.result,)


class Failure(Verdict, AssertionError):
    """A goal, an assertion or a property failed, or the game crashed."""

    __module__ = "playproof"


class Inconclusive(Verdict):
    """A value is stale or missing, or the test checked nothing."""

    __module__ = "playproof"


class GameError(Verdict):
    """The game never started or broke the protocol, so nothing was learnt about it."""

    __module__ = "playproof"


class UsageError(ValueError):
    """Playproof refused a statement, an expression or an option."""

    __module__ = "playproof"


class UnknownField(UsageError, AttributeError):
    """An expression names a field that the game doesn't have."""


def error_of(result: Result) -> Verdict:
    kinds = {"fail": Failure, "inconclusive": Inconclusive, "error": GameError}
    return kinds[result["verdict"]](result)


def error_of_refusal(text: str) -> UsageError:
    kind = UnknownField if " has no field " in text.partition("\n")[0] else UsageError
    # The traceback has the user's line, and these places are in no file.
    places = r"^error: (the (test|statement|expression):\d+: )?|\n *--> the \w+:\d+:\d+\n *\|"
    return kind(re.sub(places, "", text).rstrip())


def account(result: Result) -> str:
    """The cause first, since pytest's summary shows only the start."""
    lines = [result["message"]]
    step = "" if result.get("step") is None else f" at step {result['step']}"
    seed = f", with {result['subject']}" if "subject" in result else ""
    lines.append(f"reason: {result['reason']}{step}{seed}")
    if result.get("goals"):
        lines.append(f"while: {' > '.join(result['goals'])}")
    return "\n".join(lines + evidence(result))


def evidence(result: Result) -> list[str]:
    lines = [f"note: {note}" for note in result.get("notes", [])]
    if result.get("output"):
        lines.append("the game's last output:\n  " + result["output"].replace("\n", "\n  "))
    if "replay" in result:
        lines.append(f"replay: {result['replay']}")
    return lines
