import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import jsonschema
import pytest
from pygame_games import Tester

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/protocol.schema.json").read_text())
REPLY = jsonschema.Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": "#/$defs/Reply"})
BINARY = os.environ.get("PLAYPROOF") or str(ROOT / "target/debug/playproof")


@pytest.fixture
def play(tmp_path):
    """Runs a test file in `tmp_path`, and gives its results."""

    def run(text):
        (tmp_path / "t.play").write_text(text)
        command = [BINARY, "run", "t.play", "--json", "--jobs=1"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)["results"]

    return run


@pytest.fixture
def talk():
    """Runs Python as Playproof would, and gives its replies, checked against the schema."""

    def run(arguments, *requests, parameters=None):
        hello = {"op": "hello", "protocol": 1, "parameters": parameters or {}}
        numbered = [{"id": n} | request for n, request in enumerate([hello, *requests], 1)]
        environment = os.environ | {"PLAYPROOF_STDIO": "1"}
        environment.pop("PYTHONUNBUFFERED", None)
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            input="".join(json.dumps(request) + "\n" for request in numbered),
            env=environment,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        replies = [json.loads(line) for line in done.stdout.splitlines()]
        for reply in replies:
            REPLY.validate(reply)
        run.output, run.status = done.stderr, done.returncode
        return replies

    def in_turns(arguments, *requests, **hello):
        """Sends each request only once the last is answered, as a game that forks needs."""
        replies, pipes = [], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        hello |= {"op": "hello", "protocol": 1}
        with subprocess.Popen([sys.executable, *arguments], **pipes) as game:
            for number, request in enumerate([hello, *requests], 1):
                print(json.dumps({"id": number} | request), file=game.stdin, flush=True)
                replies.append(json.loads(game.stdout.readline()))
                assert replies[-1].get("id", number) == number
            game.stdin.close()
            assert not game.stdout.read()
        run.status = game.returncode
        return replies

    run.in_turns = in_turns
    return run


@pytest.fixture
def launch(tmp_path):
    """Starts a pygame game. Its `files` go beside it, and other keywords are watches."""
    folder, testers = tmp_path / "game", []
    folder.mkdir()

    def start(source, *arguments, files=None, parameters=None, limit=15, seed=1, **watch):
        for name, text in ({"main.py": source} | (files or {})).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(textwrap.dedent(text))
        scratch = tmp_path / f"scratch{len(testers)}"
        testers.append(Tester(folder / "main.py", scratch, *arguments, limit=limit))
        testers[-1].hello(watch, parameters or {})
        return testers[-1].reset(seed)

    start.folder = folder
    yield start
    for tester in testers:
        tester.close()
