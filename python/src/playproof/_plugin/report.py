"""One report for the whole run, whichever process played each test."""

import json
import subprocess
from collections.abc import Generator

import pytest

from playproof._binary import find_binary
from playproof._driving.errors import Result
from playproof._driving.starting import OUT

NO_FILM = "--no-film"
RESULTS = pytest.StashKey[list[Result]]()
"""An item's results that are not yet in one of pytest's reports."""


def playproof(
    config: pytest.Config, *arguments: str, input: str = ""
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [find_binary(), *arguments],
        cwd=config.rootpath,
        input=input,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


class Report:
    def __init__(self) -> None:
        self._reports: list[pytest.TestReport] = []
        self._lines: list[str] = []

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """pytest-xdist sends a report's attributes on to the main process."""
        report = yield
        if results := item.stash.get(RESULTS, None):
            vars(report)["playproof_results"] = results
            del item.stash[RESULTS]
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "playproof_results"):
            self._reports.append(report)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not self._reports or hasattr(session.config, "workerinput"):
            return
        self._reports.sort(key=lambda it: (it.location[0], it.location[1] or 0))
        results: list[Result] = []
        for result in (result for it in self._reports for result in it.playproof_results):
            # Each test that meets a `sometimes` has the same result for it.
            if result["subject"] != "all" or result not in results:
                results.append(result)
        document = json.dumps({"version": 1, "results": results})
        flags = [f"--out={session.config.rootpath / OUT}"]
        flags += {NO_FILM} & set(session.config.getini("playproof_run_args"))
        done = playproof(session.config, "drive", "--write-report", *flags, input=document)
        written = [it for it in done.stdout.splitlines() if it.startswith("Report: ")]
        self._lines = [*done.stderr.splitlines(), *written]

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        for line in self._lines:
            terminalreporter.write_line(line)
