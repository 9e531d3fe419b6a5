"""After a restore, an environment plays as one that never went back."""

import sys

import pytest

STEP = {"op": "step", "commands": {"agent": {"action": "random", "args": []}}}
WAIT = {"op": "step", "commands": {}}
RESET = {"op": "reset", "seed": 5}
SOURCE = """
import playproof, ale_py, gymnasium, os, random, socket, threading
from gymnasium import wrappers
from playproof.gymnasium import GymnasiumGame
walked = []

class Walk(gymnasium.Env):
    action_space, observation_space = gymnasium.spaces.Discrete(9), gymnasium.spaces.Discrete(999)
    def reset(self, seed=None, options=None):
        walked.clear()
        return 0, dict()
    def step(self, action):
        walked.append(action + random.randrange(9))
        return sum(walked), 0, False, False, dict(pace=walked[-1])

class Remote(Walk):
    # From its third step on, its state is outside the process.
    def reset(self, seed=None, options=None):
        self.ends = None
        return super().reset()
    def step(self, action):
        place, *rest = super().step(action)
        if len(walked) == 3:
            self.ends = socket.socketpair()
            self.ends[0].send(b"0")
        if self.ends:
            place += int(self.ends[1].recv(99))
            self.ends[0].send(str(place).encode())
        return place, *rest

playproof.serve(lambda: GymnasiumGame(%s))
"""
PONG = "gymnasium.make('ALE/Pong-v5', %s)"


@pytest.mark.parametrize(
    "env",
    [
        "wrappers.NormalizeObservation(gymnasium.make('Pendulum-v1', max_episode_steps=25))",
        "gymnasium.make('Taxi-v4')",
        f"wrappers.FrameStackObservation({PONG % 'repeat_action_probability=0'}, 3)",
        PONG % "frameskip=1, repeat_action_probability=0.6",
        "Walk()",
        "Remote()",
    ],
)
def test_going_back_after_each_step_changes_nothing(talk, env):
    game, requests = ["-c", SOURCE % env], [RESET]
    for number in range(20):
        save, restore = ({"op": op, "snapshot": number} for op in ("save", "restore"))
        requests += [save, STEP, WAIT, restore, STEP, restore, STEP]
    requests += [{"op": "restore", "snapshot": 1}, STEP, {"op": "free", "snapshots": [1]}, RESET]
    replies = talk.in_turns(game, *requests)
    assert replies[0]["description"]["saves"] and talk.status == 0
    straight = [it["frame"] for it in talk(game, RESET, *[STEP] * 20)[1:]]
    assert [it["frame"] for it in replies[1:142:7]] == straight
    assert replies[-3]["frame"] == straight[2] and "frame" in replies[-1]


def test_an_environment_that_starts_with_a_thread_does_not_save(talk):
    env = "threading.Thread(target=threading.Event().wait, daemon=True).start() or Walk()"
    assert not talk(["-c", SOURCE % env])[0]["description"]["saves"]


def test_a_fork_that_dies_is_a_crash(talk):
    env = "wrappers.TransformReward(Walk(), lambda reward: os._exit(7))"
    save, restore = ({"op": op, "snapshot": 1} for op in ("save", "restore"))
    assert (
        "status 7" in talk.in_turns(["-c", SOURCE % env], RESET, save, restore, WAIT)[-1]["error"]
    )


def test_a_pipe_that_the_shell_left_open_does_not_stop_forking(talk):
    leave_open = "import os, sys; os.dup2(os.pipe()[1], 99); os.execv(sys.executable, sys.argv[1:])"
    hello = talk(["-c", leave_open, sys.executable, "-c", SOURCE % "Walk()"])[0]
    assert hello["description"]["saves"]
