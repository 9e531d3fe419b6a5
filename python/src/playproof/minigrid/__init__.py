"""MiniGrid as a grid world with entities: `python -m playproof.minigrid ENV_ID`."""

from playproof.minigrid._game import MiniGridGame

__all__ = ["MiniGridGame"]
