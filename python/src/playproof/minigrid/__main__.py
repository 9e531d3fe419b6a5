"""Serves a MiniGrid environment as a grid world with entities."""

import argparse

import minigrid  # noqa: F401 - importing it registers its environments.

from playproof import _environments, serve
from playproof.minigrid import MiniGridGame

parser = argparse.ArgumentParser("python -m playproof.minigrid", description=__doc__)
parser.add_argument("env_id", help="such as MiniGrid-DoorKey-8x8-v0")
env_id = parser.parse_args().env_id
serve(lambda **settings: MiniGridGame(_environments.make(env_id, settings)))
