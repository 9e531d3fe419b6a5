"""Tests in Python: agents that play through `playproof drive`."""

from playproof._driving.agent import Agent
from playproof._driving.errors import Failure, GameError, Inconclusive, UsageError
from playproof._driving.starting import start
from playproof._driving.states import State

__all__ = ["Agent", "Failure", "GameError", "Inconclusive", "State", "UsageError", "start"]
