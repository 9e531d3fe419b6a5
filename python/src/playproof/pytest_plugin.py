"""The pytest plug-in: `.play` and `.feature` files as items, seeds as parameters, one report."""

from pathlib import Path

import pytest

from playproof._driving.starting import OUT
from playproof._plugin import files
from playproof._plugin.episodes import MARKER, Episodes, seed_range
from playproof._plugin.report import Report

__all__: list[str] = []

# Each test is run apart, so these would leave checks unjudged or overwrite one another's results.
_OWN_FLAGS = ["--out", "--junit", "--json", "--list", "--shard"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("playproof_run_args", "flags for `playproof run`", "args")
    parser.addini("playproof_check_args", "flags for `playproof check`", "args")
    parser.addini("playproof_logs", "the agent logs that .feature files are checked on", "args")
    parser.getgroup("playproof").addoption(
        "--playproof-seeds",
        type=seed_range,
        metavar="A..B",
        help=f"play these seeds in .play tests and in tests marked `{MARKER}`",
    )


def pytest_configure(config: pytest.Config) -> None:
    for key in "playproof_run_args", "playproof_check_args":
        for flag in (word.partition("=")[0] for word in config.getini(key)):
            if flag in _OWN_FLAGS:
                raise pytest.UsageError(f"{key} can't have {flag}: pytest runs each test apart")
    config.addinivalue_line("markers", f'{MARKER}("1..20"): run the test once with each seed')
    for part in files, Episodes(), Report():
        config.pluginmanager.register(part)


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """Shrunk failures are written there, and are no tests until the user moves them."""
    return collection_path.name == OUT or None
