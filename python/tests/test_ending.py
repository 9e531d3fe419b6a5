"""An exception fails the seed that caused it, wherever and however late it is raised."""

import json
import sys

import pytest

GAME = """
import asyncio, atexit, concurrent.futures, queue, threading, time
import playproof

def late():
    time.sleep(0.05)
    raise ValueError("too late")

async def in_a_task():
    raise ValueError("too late")

class Game(playproof.Game):
    description = dict(name="g", agents=["p"], actions=dict(go=[]), reusable={reusable})
    def __init__(self):
        self.pool, self.jobs = concurrent.futures.ThreadPoolExecutor(), queue.Queue()
        self.loop, self.at_close = asyncio.new_event_loop(), lambda: None
        threading.Thread(target=lambda: self.jobs.get()(), daemon=True).start()
    def reset(self, seed):
        self.seed = seed
    def step(self, commands):
        if self.seed == 1:
            {step}
        self.loop.run_until_complete(asyncio.sleep(0))
    def observe(self):
        return dict()
    def close(self):
        self.at_close()

playproof.serve(Game)
"""
IN_PLAY = [
    "threading.Thread(target=late).start()",
    "threading.Thread(target=late, daemon=True).start()",
    "self.jobs.put(late)",
    "self.pool.submit(late)",
    "self.loop.create_task(in_a_task())",
    "import logging; logging.disable(); self.loop.create_task(in_a_task())",
    "self.kept = self.loop.create_task(in_a_task())",
]
AT_EXIT = [
    "self.at_close = late",
    "atexit.register(late)",
    "self.at_close = threading.Timer(0.5, late).start",
]
EPISODE = {"op": "reset", "seed": 1}, {"op": "step", "commands": {}}, {"op": "end"}


def verdicts(play, tmp_path, step, reusable=False, options=""):
    (tmp_path / "g.py").write_text(GAME.format(step=step, reusable=reusable))
    game = f'game exec({json.dumps(sys.executable)}, "g.py"{options})'
    results = play(f'{game}\ntest "t" (seeds = 1..2) {{ do go(); assert game.step == 1 }}')
    assert all("too late" in it["message"] for it in results if it["verdict"] != "pass"), results
    return [it["verdict"] for it in results]


@pytest.mark.parametrize("reusable", [False, True])
@pytest.mark.parametrize("step", IN_PLAY)
def test_work_left_by_the_last_step_fails_its_own_seed(play, tmp_path, step, reusable):
    assert verdicts(play, tmp_path, step, reusable) == ["fail", "pass"]


@pytest.mark.parametrize("step", AT_EXIT)
def test_an_exception_at_exit_is_told_unasked_and_by_the_status(talk, step):
    last = talk(["-c", GAME.format(step=step, reusable=False)], *EPISODE)[-1]
    assert "id" not in last and "too late" in last["error"] and talk.status == 1


def test_an_exception_at_exit_is_heard_over_tcp(play, tmp_path):
    assert verdicts(play, tmp_path, AT_EXIT[1], options=', transport = "tcp"') == ["fail", "pass"]


@pytest.mark.parametrize(
    "step",
    [
        "self.pool.submit(late).exception()",
        "self.loop.create_task(in_a_task()).add_done_callback(lambda it: it.exception())",
        "threading.Thread(target=time.sleep, args=[99], daemon=True).start()",
    ],
)
def test_a_handled_exception_or_an_endless_daemon_is_no_fault(play, tmp_path, step):
    assert verdicts(play, tmp_path, step, reusable=True) == ["pass", "pass"]


def test_a_refused_agent_waits_while_the_others_act(talk):
    source = """
import playproof
class Game(playproof.Game):
    description = dict(name="g", agents=["a", "b"], game_fields=dict(acted="text"))
    def reset(self, seed): self.acted = ""
    def step(self, commands):
        if "a" in commands: raise playproof.Refused("not now", "a")
        self.acted += "".join(commands)
    def observe(self): return dict(fields=dict(acted=self.acted))
    def close(self, door): raise AssertionError(door)
playproof.serve(Game)
"""
    step = {"op": "step", "commands": {who: {"action": "go", "args": []} for who in "ab"}}
    frame = talk(["-c", source], EPISODE[0], step)[-1]["frame"]
    assert frame == {"fields": {"acted": "b"}, "refused": [{"agent": "a", "why": "not now"}]}
    assert talk.status == 0
