"""Makes each test of a `.play` file, and each `.feature` file, a pytest item."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from playproof._driving.errors import Result
from playproof._driving.starting import OUT
from playproof._plugin.report import NO_FILM, RESULTS, playproof

_LISTED = re.compile(r"^.*?:(\d+): (.*) \(seeds \d+\.\.\d+\)$", re.MULTILINE)
_UNTRIGGERED = ("no_trigger", "given_not_met")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # Without logs, a .feature file may be another plug-in's.
    if file_path.suffix == ".feature" and parent.config.getini("playproof_logs"):
        return FeatureFile.from_parent(parent, path=file_path)
    return PlayFile.from_parent(parent, path=file_path) if file_path.suffix == ".play" else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A filter that lets no test at all through is a slip, so then its files run and fail."""
    if any(isinstance(it, PlayTest) for it in items):
        for item in items:
            if isinstance(item, WholeFile) and item.is_filtered_out:
                item.add_marker(pytest.mark.skip(reason="--filter lets none of its tests through"))


def pytest_collection_finish(session: pytest.Session) -> None:
    for item in session.items:
        if isinstance(item, PlayTest):
            item.file.last = item


class _File(pytest.File):
    @property
    def argument(self) -> str:
        return os.path.join(".", os.path.relpath(self.path, self.config.rootpath))

    def results_of(self, arguments: list[str], key: str = "") -> tuple[int, list[Result], str]:
        """Runs a command in a folder of its own, and gives its status, results and account."""
        digest = hashlib.sha256(os.fsencode(self.argument + key)).hexdigest()[:8]
        folder = os.path.join(OUT, f"{self.path.stem}-{digest}")
        done = playproof(self.config, *arguments, "--json", "--out", folder)
        results = json.loads(done.stdout)["results"] if done.stdout else []
        # The run's one report can't draw traces and measures, so those keep their own.
        if arguments[0] == "check" or any("measures" in it for it in results):
            return done.returncode, results, done.stderr
        (self.config.rootpath / folder / "report.html").unlink(missing_ok=True)
        return done.returncode, results, re.sub(r"(?m)^Report: .*\n", "", done.stderr)


class FeatureFile(_File):
    def collect(self) -> Iterator[pytest.Item]:
        ini = self.config.getini
        arguments = ["check", self.argument, *ini("playproof_logs"), *ini("playproof_check_args")]
        yield WholeFile.from_parent(self, name="check", arguments=arguments)


class PlayFile(_File):
    command: list[str]
    last: "PlayTest | None" = None
    unplayed: set[str]
    unmet: set[str] | None = None
    """The triggers and `sometimes` that none of the tests played in this process has met."""

    def collect(self) -> Iterator[pytest.Item]:
        flags = self.config.getini("playproof_run_args")
        if seeds := self.config.getoption("playproof_seeds"):
            flags = [*_without("--seeds", flags), f"--seeds={seeds.start}..{seeds.stop - 1}"]
        # The run's one report is filmed instead.
        self.command = ["run", self.argument, *(it for it in flags if it != NO_FILM), NO_FILM]
        listed = playproof(self.config, *self.command, "--list")
        if listed.returncode not in (0, 4):
            raise self.CollectError(listed.stderr)
        tests = _LISTED.findall(listed.stdout)
        self.unplayed = {name for _, name in tests}
        for line, name in tests:
            yield PlayTest.from_parent(self, name=name, line=int(line))
        if not tests:
            has_tests = playproof(self.config, "run", self.argument, "--list").returncode == 0
            if has_tests or self.session.isinitpath(self.path):
                item = WholeFile.from_parent(self, name="run", arguments=self.command)
                item.is_filtered_out = has_tests
                yield item

    def judge_across_tests(self, test: "PlayTest", results: list[Result]) -> list[Result]:
        """The file's last item answers for what no test met, even one that is played elsewhere."""
        unmet = {it["name"] for it in _across(results)}
        self.unmet = unmet if self.unmet is None else self.unmet & unmet
        self.unplayed.discard(test.name)
        if test is not self.last or not self.unmet:
            return []
        if self.unplayed:
            results = self.results_of(self.command)[1] or results
        return [it for it in _across(results) if it["name"] in self.unmet]


class PlayTest(pytest.Item):
    """One test, with all of its seeds."""

    def __init__(self, *, name: str, parent: PlayFile, line: int) -> None:
        super().__init__(name, parent)
        self.file, self.line = parent, line

    def runtest(self) -> None:
        command = [*_without("--filter", self.file.command), f"--filter={self.name}"]
        status, results, account = self.file.results_of(command, self.name)
        own = [it for it in results if it["name"] == self.name and it["subject"] != "all"]
        met = [it for it in results if it["subject"] == "all" and it["verdict"] == "pass"]
        unmet = self.file.judge_across_tests(self, results) if own else []
        self.stash[RESULTS] = own + met + unmet
        reasons = {it["reason"] for it in own}
        if status == 2 or None not in reasons or reasons - {None, *_UNTRIGGERED}:
            pytest.fail(account, pytrace=False)
        if unmet:
            lines = [f"{it['message']} ({it['reason']})" for it in unmet]
            pytest.fail("\n".join([*lines, "That is judged over all the file's tests."]), False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.name


class WholeFile(pytest.Item):
    def __init__(self, *, name: str, parent: _File, arguments: list[str]) -> None:
        super().__init__(name, parent)
        self.file, self.arguments, self.is_filtered_out = parent, arguments, False

    def runtest(self) -> None:
        status, self.stash[RESULTS], account = self.file.results_of(self.arguments)
        if status != 0:
            pytest.fail(account, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"playproof {self.name} {self.path.name}"


def _across(results: list[Result]) -> list[Result]:
    return [it for it in results if it["subject"] == "all" and it["verdict"] != "pass"]


def _without(flag: str, words: list[str]) -> list[str]:
    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if flag not in (before, word.partition("=")[0])]
