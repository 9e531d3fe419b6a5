"""Small games for the tests of the pygame engine, and a tester that speaks the protocol to them."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

LAUNCH = Path(__file__).parents[1] / "src/playproof/pygame/launch.py"
# Another interpreter, to try another version of Python or of pygame.
PYTHON = os.environ.get("PYGAME_PYTHON", sys.executable)

START = """\
import pygame
pygame.init()
screen = pygame.display.set_mode((320, 240))
clock = pygame.time.Clock()
"""


def loop(setup="", event="pass", frame="pass"):
    """A game with the usual loop."""

    def block(text, depth):
        return textwrap.indent(textwrap.dedent(text).strip("\n"), "    " * depth)

    return f"""{START}{block(setup, 0)}
while True:
    for event in pygame.event.get():
{block(event, 2)}
{block(frame, 1)}
    pygame.display.flip()
    clock.tick(60)
"""


class GameFailed(Exception):
    def __init__(self, reply):
        super().__init__(reply["error"])
        self.fault, self.message = reply["fault"], reply["error"]


class Tester:
    """It adds up frames of changes, as Playproof does."""

    __test__ = False

    def __init__(self, script, scratch, *arguments, limit=15):
        self.log = scratch.with_suffix(".log")
        scratch.mkdir()
        self.scratch, self.id = scratch, 0
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [PYTHON, "-B", LAUNCH, str(limit), str(limit), script, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=os.environ | {"PLAYPROOF_SCRATCH": str(scratch)},
            )

    def ask(self, op, **keys):
        self.id += 1
        self.process.stdin.write(json.dumps({"id": self.id, "op": op, **keys}) + "\n")
        self.process.stdin.flush()
        line = self.process.stdout.readline()
        assert line, self.output()
        reply = json.loads(line)
        if "error" in reply:
            raise GameFailed(reply)
        assert reply["id"] == self.id
        return reply

    def hello(self, watch, parameters):
        reply = self.ask("hello", protocol=1, parameters=parameters, watch=watch)
        self.description = reply["description"]

    def reset(self, seed=1):
        return self.see(self.ask("reset", seed=seed)["frame"])

    def do(self, action=None, *args, times=1, insight=False):
        commands = {"player": {"action": action, "args": args}} if action else {}
        for _ in range(times):
            self.see(self.ask("step", commands=commands, insight=insight)["frame"])
        return self

    def wait(self, steps=1):
        return self.do(times=steps)

    def insight(self):
        return self.do(insight=True).frame["insight"]

    def see(self, frame):
        if not frame.get("changes"):
            self.fields, self.entities, self.me = {}, {}, {}
        self.frame, seen = frame, frame.get("agents", {}).get("player", {})
        self.fields |= frame.get("fields", {})
        self.me |= seen.get("fields", {}) | ({"at": seen["at"]} if "at" in seen else {})
        self.destroyed = seen.get("destroyed", [])
        for gone in self.destroyed:
            self.entities.pop(gone, None)
        for change in seen.get("entities", []):
            before = self.entities.get(change["id"], {})
            fields = before.get("fields", {}) | change.get("fields", {})
            self.entities[change["id"]] = before | change | {"fields": fields}
            assert set(fields) <= set(
                self.description["kinds"][self.entities[change["id"]]["kind"]]["fields"]
            )
        return self

    def state(self):
        entities = list(self.entities.values())
        return dict(self.fields), entities, dict(self.me), self.frame["time"], self.destroyed

    def __getitem__(self, name):
        assert name not in self.frame.get("unread", {}), self.frame["unread"]
        return self.fields[name]

    def output(self):
        return self.log.read_text()

    def close(self):
        # The output ends only when every process has.
        self.process.communicate(timeout=30)
        assert list(self.scratch.iterdir()) == []
