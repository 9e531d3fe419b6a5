"""Makes each `.play` file with tests, and each `.feature` file, a pytest test."""

import hashlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

from playproof._binary import find_binary

__all__: list[str] = []

_OUT = "playproof-out"
# Each file is run apart, so these would leave checks unjudged or overwrite one another's results.
_OWN_FLAGS = ["--out", "--junit", "--json", "--list", "--shard"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("playproof_run_args", "flags for `playproof run`", "args")
    parser.addini("playproof_check_args", "flags for `playproof check`", "args")
    parser.addini("playproof_logs", "the agent logs that .feature files are checked on", "args")


def pytest_configure(config: pytest.Config) -> None:
    for key in "playproof_run_args", "playproof_check_args":
        for flag in (word.partition("=")[0] for word in config.getini(key)):
            if flag in _OWN_FLAGS:
                raise pytest.UsageError(f"{key} can't have {flag}: pytest runs each file apart")


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """Shrunk failures are written there, and are no tests until the user moves them."""
    return collection_path.name == _OUT or None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # Without logs, a .feature file may be another plug-in's.
    is_story = file_path.suffix == ".feature" and parent.config.getini("playproof_logs")
    if is_story or file_path.suffix == ".play":
        return _File.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A filter that lets no test at all through is a slip, so then its files run and fail."""
    runs = [it for it in items if isinstance(it, _Item) and it.name == "run"]
    if any(it.has_tests for it in runs):
        for item in runs:
            if item.is_filtered_out:
                item.add_marker(pytest.mark.skip(reason="--filter lets none of its tests through"))


def _playproof(config: pytest.Config, *arguments: str) -> tuple[int, str]:
    done = subprocess.run(
        [find_binary(), *arguments],
        cwd=config.rootpath,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    return done.returncode, done.stdout


class _File(pytest.File):
    """One test for all of a file, since `sometimes` and triggers are judged across its tests."""

    def collect(self) -> Iterator[pytest.Item]:
        ini = self.config.getini
        path = os.path.join(".", os.path.relpath(self.path, self.config.rootpath))
        status, is_filtered_out = 0, False
        if self.path.suffix == ".feature":
            arguments = ["check", path, *ini("playproof_logs"), *ini("playproof_check_args")]
        else:
            arguments = ["run", path, *ini("playproof_run_args")]
            status, output = _playproof(self.config, *arguments, "--list")
            if status not in (0, 4):
                raise self.CollectError(output)
            is_filtered_out = status == 4 and _playproof(self.config, "run", path, "--list")[0] == 0
            if status == 4 and not is_filtered_out and not self.session.isinitpath(self.path):
                return
        folder = f"{self.path.stem}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}"
        arguments += ["--out", os.path.join(_OUT, folder)]
        item = _Item.from_parent(self, name=arguments[0], arguments=arguments)
        item.has_tests, item.is_filtered_out = status == 0, is_filtered_out
        yield item


class _Item(pytest.Item):
    def __init__(self, *, name: str, parent: _File, arguments: list[str]) -> None:
        super().__init__(name, parent)
        self.arguments = arguments
        self.has_tests = self.is_filtered_out = False

    def runtest(self) -> None:
        status, output = _playproof(self.config, *self.arguments)
        if status != 0:
            pytest.fail(output, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"playproof {self.name} {self.path.name}"
