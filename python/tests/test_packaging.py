from pathlib import Path

import pytest

tomllib = pytest.importorskip("tomllib")
ROOT = Path(__file__).parents[2]


def test_the_wheel_and_the_plain_package_agree():
    wheel, plain, cargo = (
        tomllib.loads((ROOT / name).read_text())
        for name in ["pyproject.toml", "python/pyproject.toml", "Cargo.toml"]
    )
    for key in ["name", "requires-python", "optional-dependencies", "entry-points"]:
        assert wheel["project"][key] == plain["project"][key]
    assert plain["project"]["version"] == cargo["workspace"]["package"]["version"]


def test_the_example_workflow_needs_nothing_that_a_fork_is_denied():
    workflow = (ROOT / "examples/ci/playproof.yml").read_text()
    assert "vars." not in workflow and "secrets." not in workflow
