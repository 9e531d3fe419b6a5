"""Gives the episodes of Python tests their names and seeds, and leaves none unjudged."""

import argparse
import contextlib
import re
from collections.abc import Generator, Iterable, Iterator

import pytest

from playproof._driving import starting
from playproof._driving.agent import close
from playproof._driving.episode import Episode
from playproof._plugin.report import RESULTS

__tracebackhide__ = True

MARKER = "playproof_seeds"
_Wrapper = Generator[None, object, object]


def seed_range(text: str) -> range:
    found = re.fullmatch(r"\s*(\d+)\s*(?:\.\.\s*(\d+)\s*)?", text)
    seeds = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not seeds:
        raise argparse.ArgumentTypeError(f"expected seeds such as 1..20, not {text!r}")
    return seeds


class Episodes:
    def __init__(self) -> None:
        self._own: list[Episode] = []
        # Those of fixtures that outlast a test.
        self._shared: list[Episode] = []

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if (marker := metafunc.definition.get_closest_marker(MARKER)) is None:
            return
        seeds = metafunc.config.getoption(MARKER) or _seeds_in(marker.args)
        if not seeds:
            pytest.fail(f'`{MARKER}` needs seeds, such as "1..20"', pytrace=False)
        if "seed" not in metafunc.fixturenames:
            metafunc.fixturenames.append("seed")
        metafunc.parametrize("seed", seeds, ids="seed{}".format)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> _Wrapper:
        outer, out = starting.defaults, item.config.rootpath / starting.OUT
        starting.defaults = starting.Defaults(item.nodeid, out=out, episodes=self._own)
        if item.get_closest_marker(MARKER) and hasattr(item, "callspec"):
            starting.defaults.seed = item.callspec.params["seed"]
        try:
            return (yield)
        finally:
            starting.defaults = outer

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: "pytest.FixtureDef[object]") -> _Wrapper:
        before = len(self._own)
        try:
            return (yield)
        finally:
            if fixturedef.scope != "function":
                self._shared += self._own[before:]
                del self._own[before:]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self) -> _Wrapper:
        with self._ending_on_error():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> _Wrapper:
        of_fixtures = len(self._own)
        with self._ending_on_error():
            outcome = yield
            _close_all(self._own[of_fixtures:])
        return outcome

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, nextitem: pytest.Item | None) -> _Wrapper:
        try:
            return (yield)
        finally:
            _close_all(self._own if nextitem else self._own + self._shared)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        closed = [it for it in self._own + self._shared if it.is_closed]
        for episodes in self._own, self._shared:
            episodes[:] = [it for it in episodes if not it.is_closed]
        results = [it.result | {"file": item.location[0]} for it in closed if it.result]
        unpassed = [it for it in results if it["verdict"] != "pass"]
        if report.passed:
            for result in unpassed:
                result["notes"] = [*result.get("notes", []), "the test expected this, and passed"]
        elif report.failed and not unpassed and call.excinfo and (closed or self._shared):
            # The report must not be green where pytest isn't.
            failure = {"verdict": "fail", "reason": "violated", "message": call.excinfo.exconly()}
            about = {"name": item.nodeid, "subject": "its own code", "file": item.location[0]}
            results.append((results.pop() if results else about) | failure)
        if results:
            item.stash[RESULTS] = results
        return report

    def pytest_unconfigure(self) -> None:
        for episode in self._own + self._shared:
            episode.abandon()

    @contextlib.contextmanager
    def _ending_on_error(self) -> Iterator[None]:
        """A fixture's `with` block never sees the test's error, so its episode is told here."""
        try:
            yield
        except BaseException as error:
            for episode in self._own:
                close(episode, error)
            raise


def _seeds_in(arguments: Iterable[int | str | Iterable[int]]) -> list[int]:
    ranges = (seed_range(it) if isinstance(it, str) else it for it in arguments)
    return [seed for it in ranges for seed in (it if isinstance(it, Iterable) else [it])]


def _close_all(episodes: list[Episode]) -> None:
    with contextlib.ExitStack() as stack:
        for episode in episodes:
            stack.callback(episode.close)
