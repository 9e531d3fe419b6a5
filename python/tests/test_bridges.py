import io

import gymnasium
import numpy as np
import pygame
import pytest
from mpe2 import simple_speaker_listener_v4, simple_spread_v4

from playproof import Command
from playproof._game import AdapterError
from playproof._png import encode_png
from playproof.gymnasium import GymnasiumGame
from playproof.pettingzoo import PettingZooGame


def fields(game, agent):
    return game.observe()["agents"][agent]["fields"]


def test_cartpole_through_the_protocol_matches_cartpole_itself(talk):
    push = {"op": "step", "commands": {"agent": {"action": "act", "args": [1]}}}
    requests = [{"op": "reset", "seed": 4}, push, push]
    limit = {"max_episode_steps": 2}
    last = talk(["-m", "playproof.gymnasium", "CartPole-v1"], *requests, parameters=limit)[-1]
    env = gymnasium.make("CartPole-v1")
    env.reset(seed=4)
    expected = [env.step(1)[0] for _ in range(2)][-1]
    seen = last["frame"]["agents"]["agent"]["fields"]
    assert [seen[f"obs_{index}"] for index in range(4)] == expected.tolist()
    assert last["frame"]["over"] and seen["truncated"] and seen["total_reward"] == 2


def test_a_misspelt_setting_stops_an_environment_from_starting(talk):
    (hello,) = talk(["-m", "playproof.gymnasium", "Pendulum-v1"], parameters={"gee": 1})
    assert "gee" in hello["error"]


@pytest.mark.parametrize("env_id", ["Pendulum-v1", "Blackjack-v1", "FrozenLake-v1"])
def test_random_actions_follow_the_seed_and_every_declared_field_has_a_value(env_id):
    def play(seed):
        game = GymnasiumGame(gymnasium.make(env_id))
        game.reset(seed)
        game.step({"agent": Command("random")})
        assert fields(game, "agent").keys() == game.description["agent_fields"].keys()
        return fields(game, "agent")

    plays = [play(seed) for seed in range(8)]
    assert plays == [play(seed) for seed in range(8)]
    assert any(it != plays[0] for it in plays) and None not in plays[0].values()


def test_parallel_agents_act_together_and_one_without_a_command_idles():
    game, env = (
        PettingZooGame(simple_spread_v4.parallel_env(N=2)),
        simple_spread_v4.parallel_env(N=2),
    )
    game.reset(3)
    env.reset(seed=3)
    game.step({"agent_1": Command("act", (2,))})
    observations, rewards, *_ = env.step({"agent_0": 0, "agent_1": 2})
    for agent in env.agents:
        assert fields(game, agent)["obs_0"] == observations[agent][0]
        assert fields(game, agent)["reward"] == rewards[agent]


def test_agents_with_turns_act_in_turn_until_the_game_is_over():
    game = PettingZooGame(simple_spread_v4.env(N=2, max_cycles=2))
    game.reset(3)
    with pytest.raises(AdapterError, match="my_turn"):
        game.step({"agent_1": Command("random")})
    for agent in ["agent_0", "agent_1"] * 2:
        assert fields(game, agent)["my_turn"] and not game.observe()["over"]
        game.step({agent: Command("random")})
    assert game.observe()["over"] and fields(game, "agent_0")["truncated"]


def test_agents_whose_actions_differ_get_an_action_each():
    actions = PettingZooGame(simple_speaker_listener_v4.parallel_env()).description["actions"]
    assert actions["act_speaker_0"][0]["range"] == (0, 2)
    assert actions["act_listener_0"][0]["range"] == (0, 4)


def test_a_screenshot_is_a_png_that_another_library_reads():
    pixels = np.arange(18, dtype=np.uint8).reshape(2, 3, 3)
    picture = pygame.image.load(io.BytesIO(encode_png(pixels)))
    assert (pygame.surfarray.array3d(picture).swapaxes(0, 1) == pixels).all()


def test_a_registered_game_with_turns_is_played_to_a_win(talk):
    moves = [
        {f"player_{turn % 2 + 1}": {"action": "act", "args": [cell]}}
        for turn, cell in enumerate([0, 3, 1, 4, 2])
    ]
    steps = [{"op": "step", "commands": move} for move in moves]
    replies = talk(
        ["-m", "playproof.pettingzoo", "classic/tictactoe-v3"], {"op": "reset", "seed": 1}, *steps
    )
    assert [reply["frame"]["over"] for reply in replies[1:]] == [False] * 5 + [True]
    agents = replies[-1]["frame"]["agents"].values()
    assert [agent["fields"]["total_reward"] for agent in agents] == [1, -1]
