import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/protocol.schema.json").read_text())
REPLY = jsonschema.Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": "#/$defs/Reply"})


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
        run.output = done.stderr
        return replies

    return run
