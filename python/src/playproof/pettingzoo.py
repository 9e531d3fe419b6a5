"""Any PettingZoo environment as a game: `python -m playproof.pettingzoo ENV`."""

import argparse
import importlib
from typing import Any

import pettingzoo
from pettingzoo import ParallelEnv

from playproof import Command, Game, Refused, _spaces, serve
from playproof._game import AdapterError, Json
from playproof._png import encode_png
from playproof._seeds import seed_globals

__all__ = ["PettingZooGame"]


class PettingZooGame(Game):
    """The environment's agents, with the actions `act(...)` and `random()`.

    In a parallel environment all act in each step. In one with turns a step is a turn, and
    `me.my_turn` says whose. Subclass it to add fields: extend `description` and `observe`.
    """

    def __init__(self, env: Any) -> None:
        if not hasattr(env, "possible_agents"):
            raise AdapterError("the environment has no `possible_agents`: write a `playproof.Game`")
        self.env = env
        self._action_spaces: dict[Any, Any] = {}
        self.observations: Json = {}
        self.infos: Json = {}
        self._outcomes: dict[Any, Json] = {}
        fields = _spaces.OUTCOME_FIELDS | {"my_turn": "bool"}
        for agent in env.possible_agents:
            for name, field_type in _spaces.field_types(env.observation_space(agent)).items():
                types = {fields.get(name, field_type), field_type}
                fields[name] = field_type if len(types) == 1 else _common_type(types)
        self._field_types = fields
        self.description = {
            "name": getattr(env, "metadata", {}).get("name", type(env).__name__),
            "agents": [str(agent) for agent in env.possible_agents],
            "agent_fields": fields,
            "actions": self._declare_actions() | {"random": []},
            "screenshots": getattr(env, "render_mode", None) == "rgb_array",
        }

    def _declare_actions(self) -> Json:
        """Actions belong to the whole game, so agents whose spaces differ get one each."""
        agents = self.env.possible_agents
        acts = {f"act_{it}": _spaces.declare_act(self.env.action_space(it)) for it in agents}
        first = next(iter(acts.values()))
        return {"act": first} if all(act == first for act in acts.values()) else acts

    def reset(self, seed: int) -> None:
        seed_globals(seed)
        started = self.env.reset(seed=seed)
        self.observations, self.infos = map(dict, started or ({}, {}))
        for index, agent in enumerate(self.env.possible_agents):
            # Some environments make a new space at each call, which would have no seed.
            self._action_spaces[agent] = self.env.action_space(agent)
            _spaces.seed_space(self._action_spaces[agent], seed, index)
            self._outcomes[agent] = {"total_reward": 0, "terminated": False, "truncated": False}
        self._note({}, {}, {})

    def step(self, commands: dict[str, Command]) -> None:
        movers = self._movers()
        for name, command in commands.items():
            if name not in map(str, movers):
                raise Refused(f"{name} can't act now: first wait until me.my_turn", name)
            if command.action not in ("act", "random", f"act_{name}"):
                raise Refused(f"{command.action} is not an action of {name}", name)
        if isinstance(self.env, ParallelEnv):
            actions = {agent: self._choose(agent, commands) for agent in movers}
            observations, rewards, terminations, truncations, infos = self.env.step(actions)
            self.observations, self.infos = dict(observations), dict(infos)
            self._note(rewards, terminations, truncations)
        elif commands:
            self.env.step(self._choose(movers[0], commands))
            self._note(self.env.rewards, self.env.terminations, self.env.truncations)
        else:
            self._note({}, {}, {})

    def _movers(self) -> list[Any]:
        if isinstance(self.env, ParallelEnv):
            return [it for it in self.env.agents if not self._has_finished(it)]
        return [self.env.agent_selection] if self.env.agents else []

    def _has_finished(self, agent: Any) -> bool:
        return bool(self._outcomes[agent]["terminated"] or self._outcomes[agent]["truncated"])

    def _choose(self, agent: Any, commands: dict[str, Command]) -> Any:
        space, command = self._action_spaces[agent], commands.get(str(agent))
        return _spaces.choose(
            space, command, self.observations.get(agent), self.infos.get(agent, {})
        )

    def _note(self, rewards: Json, terminations: Json, truncations: Json) -> None:
        for outcome in self._outcomes.values():
            outcome["reward"] = 0.0
        self._add(rewards, terminations, truncations)
        if isinstance(self.env, ParallelEnv):
            # An agent that finished in an earlier step may have come back.
            for agent in self.env.agents:
                if agent in terminations and not (terminations[agent] or truncations.get(agent)):
                    self._outcomes[agent] |= {"terminated": False, "truncated": False}
            return
        self.observations = {agent: self.env.observe(agent) for agent in self.env.agents}
        # PettingZoo gives an agent that has finished one last, empty turn.
        while self.env.agents and any(self.env.last(observe=False)[2:4]):
            self._add({}, self.env.terminations, self.env.truncations)
            self.env.step(None)
            # A mask may depend on whose turn it is.
            self.observations |= {agent: self.env.observe(agent) for agent in self.env.agents}
        self.infos = dict(self.env.infos)

    def _add(self, rewards: Json, terminations: Json, truncations: Json) -> None:
        for agent, outcome in self._outcomes.items():
            reward = _spaces.reward(rewards.get(agent, 0))
            outcome["reward"] += reward
            outcome["total_reward"] += reward
            outcome["terminated"] |= bool(terminations.get(agent))
            outcome["truncated"] |= bool(truncations.get(agent))

    def observe(self) -> Json:
        movers, agents = self._movers(), {}
        for agent, outcome in self._outcomes.items():
            space, observation = self.env.observation_space(agent), self.observations.get(agent)
            fields = outcome | {
                name: _spaces.as_type(self._field_types[name], value)
                for name, value in _spaces.field_values(space, observation).items()
            }
            agents[str(agent)] = {"fields": fields | {"my_turn": agent in movers}}
        return {"over": not movers, "agents": agents}

    def screenshot(self) -> bytes | None:
        return encode_png(self.env.render())

    def close(self) -> None:
        self.env.close()


def _common_type(types: set[str]) -> str:
    """The type of a field that agents have with different ones."""
    return "text" if "text" in types else "float"


def _make(name: str, settings: Json) -> Any:
    seed_globals(0)
    if "/" in name:
        is_parallel = name in pettingzoo.parallel_registry or (
            pettingzoo.spec("aec", name).id in pettingzoo.parallel_registry
        )
        return pettingzoo.make("parallel" if is_parallel else "aec", name, **settings)
    module = importlib.import_module(name)
    return (getattr(module, "parallel_env", None) or module.env)(**settings)


def _main() -> None:
    parser = argparse.ArgumentParser("python -m playproof.pettingzoo", description=__doc__)
    parser.add_argument("env", help="a module (mpe2.simple_spread_v4) or id (classic/tictactoe-v3)")
    name = parser.parse_args().env
    serve(lambda **settings: PettingZooGame(_make(name, settings)))


if __name__ == "__main__":
    _main()
