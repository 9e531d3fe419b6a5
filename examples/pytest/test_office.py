"""The Python twin of ../office.play. Run it with `pytest`."""

from collections.abc import Iterator

import pytest

import playproof

PROPERTIES = {
    "health stays in range": "always (me.health >= 0 and me.health <= 100)",
    "score never drops": "always me.score >= prev(me.score)",
}


@pytest.fixture
def agent() -> Iterator[playproof.Agent]:
    with playproof.start("lab", level="../levels/office.csv", properties=PROPERTIES) as agent:
        yield agent


def unlock(agent: playproof.Agent, button: str, door: str) -> None:
    agent.interact(button)
    agent.look(door)
    assert agent.entity(door).open


@pytest.mark.playproof_seeds("1..20")
def test_the_exit_can_be_reached(agent: playproof.Agent) -> None:
    unlock(agent, "b1", "d1")
    unlock(agent, "b2", "d2")
    unlock(agent, "b3", "d3")
    agent.reach("exit")
    assert agent.me.health == 100


def test_a_closed_door_keeps_the_agent_in(agent: playproof.Agent) -> None:
    agent.explore()
    assert not agent.value('known(entity("b2"))')
