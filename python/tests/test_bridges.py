import io

import ale_py
import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium.spaces import Discrete
from mpe2 import simple_speaker_listener_v4, simple_spread_v4
from pettingzoo import AECEnv

from playproof import Command, Refused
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
    assert [seen[f"obs_{index}"] for index in range(4)] == [float(str(it)) for it in expected]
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
        assert fields(game, agent)["obs_0"] == float(str(observations[agent][0]))
        assert fields(game, agent)["reward"] == rewards[agent]


def test_agents_with_turns_act_in_turn_until_the_game_is_over():
    game = PettingZooGame(simple_spread_v4.env(N=2, max_cycles=2))
    game.reset(3)
    with pytest.raises(Refused, match="my_turn"):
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


class Relay(AECEnv):
    """The first agent drops out after its move. Spaces are made anew, and masks go by turn."""

    possible_agents = ("first", "second")

    def action_space(self, agent):
        return Discrete(1000)

    def observation_space(self, agent):
        return Discrete(2)

    def reset(self, seed=None):
        self.agents, self.agent_selection, self.moves = list(self.possible_agents), "first", []
        self.rewards, self._cumulative_rewards, self.terminations, self.truncations = (
            dict.fromkeys(self.agents, 0) for _ in range(4)
        )
        self.infos = {agent: {} for agent in self.agents}

    def observe(self, agent):
        return agent == self.agent_selection

    def step(self, action):
        if action is None:
            return self._was_dead_step(action)
        self.moves.append(action)
        self.terminations["first"], self.agent_selection = True, "second"
        return self._deads_step_first()


def test_the_next_mover_sees_its_own_turn_and_random_actions_follow_the_seed():
    games = [PettingZooGame(Relay()) for _ in range(2)]
    for game in games:
        game.reset(1)
        game.step({"first": Command("random")})
        assert fields(game, "second")["obs"] == 1 and fields(game, "first")["terminated"]
    assert games[0].env.moves == games[1].env.moves


@pytest.mark.parametrize(
    ("module", "make"),
    [
        ("gymnasium", "GymnasiumGame(env := gymnasium.make('CartPole-v1'))"),
        ("minigrid", "MiniGridGame(env := gymnasium.make('MiniGrid-Empty-5x5-v0'))"),
        ("pettingzoo", "PettingZooGame(env := mpe2.simple_spread_v4.env())"),
    ],
)
def test_a_bridge_closes_its_environment(talk, module, make):
    source = f"""import playproof, gymnasium, minigrid, mpe2.simple_spread_v4
from playproof.{module} import *
game = {make}
env.close = lambda: print("was closed")
playproof.serve(lambda: game)"""
    talk(["-c", source])
    assert talk.output.count("was closed") == 1


@pytest.mark.parametrize("env_id", ["ALE/Pong-v5", "PongNoFrameskip-v4", "MiniGrid-Empty-5x5-v0"])
def test_an_id_that_an_installed_package_registers_is_found(talk, env_id):
    assert talk(["-m", "playproof.gymnasium", env_id])[0]["description"]["name"] == env_id


def test_minigrid_is_played_through_its_wrappers(talk):
    arguments = ["-m", "playproof.minigrid", "MiniGrid-Empty-5x5-v0"]
    requests = {"op": "reset", "seed": 1}, {"op": "step", "commands": {}}
    replies = talk(arguments, *requests, parameters={"max_episode_steps": 2})
    assert [it["frame"]["over"] for it in replies[1:]] == [False, True]


def test_watches_see_the_environment_its_info_and_ataris_memory(talk):
    watch = {"word": "ram[72] * 256 + ram[73]", "lives": "info['lives']", "game": "env._game"}
    watch |= {"rows": "len(observation)", "won": "info['lives'] == 5", "slip": "info['livs']"}
    arguments = ["-m", "playproof.gymnasium", "ALE/Breakout-v5"]
    hello, reset = talk.in_turns(arguments, {"op": "reset", "seed": 1}, watch=watch)
    env = ale_py.AtariEnv("breakout", obs_type="ram")
    word = int.from_bytes(env.reset(seed=1)[0][72:74].tobytes(), "big")
    wanted = {"word": word, "lives": 5, "game": "breakout", "rows": 210, "slip": None}
    assert hello["description"]["game_fields"] == dict.fromkeys(wanted, "any")
    assert reset["frame"]["fields"] == wanted and reset["frame"]["won"]
    assert reset["frame"]["unread"] == {"slip": "KeyError: 'livs'"}
