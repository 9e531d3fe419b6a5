"""Any Gymnasium environment as a game: `python -m playproof.gymnasium ENV_ID`."""

import argparse
from typing import Any

import gymnasium

from playproof import Command, Game, _copies, _environments, _spaces, serve
from playproof._game import Json
from playproof._png import encode_png
from playproof._seeds import seed_globals

__all__ = ["GymnasiumGame"]


class GymnasiumGame(Game):
    """One agent, `agent`, with the actions `act(...)` and `random()`.

    Subclass it to add fields: extend `description`, and what `observe` gives.
    """

    _may_be_forked = True

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        self.env = env
        self.observation: Any = None
        self.info: Json = {}
        self._outcome: Json = {}
        self.description = {
            "name": env.spec.id if env.spec else type(env.unwrapped).__name__,
            "agents": ["agent"],
            "agent_fields": _spaces.OUTCOME_FIELDS | _spaces.field_types(env.observation_space),
            "actions": {"act": _spaces.declare_act(env.action_space), "random": []},
            "screenshots": env.render_mode == "rgb_array",
            # A subclass may have state of its own.
            "saves": type(self).save is not GymnasiumGame.save
            or (type(self) is GymnasiumGame and _copies.can_copy(env)),
        }

    def reset(self, seed: int) -> None:
        seed_globals(seed)
        self.observation, self.info = self.env.reset(seed=seed)
        _spaces.seed_space(self.env.action_space, seed, 0)
        self._outcome = {"reward": 0, "total_reward": 0, "terminated": False, "truncated": False}

    def step(self, commands: dict[str, Command]) -> None:
        command = commands.get("agent")
        action = _spaces.choose(self.env.action_space, command, self.observation, self.info)
        self.observation, reward, terminated, truncated, self.info = self.env.step(action)
        reward = _spaces.reward(reward)
        self._outcome = {
            "reward": reward,
            "total_reward": self._outcome["total_reward"] + reward,
            "terminated": bool(terminated),
            "truncated": bool(truncated),
        }

    def observe(self) -> Json:
        fields = self._outcome | _spaces.field_values(self.env.observation_space, self.observation)
        return {
            "over": fields["terminated"] or fields["truncated"],
            "won": bool(self.info.get("is_success", False)),
            "agents": {"agent": {"fields": fields}},
        }

    def save(self) -> Any:
        return _copies.save(self, self.env)

    def restore(self, state: Any) -> None:
        _copies.restore(self, self.env, state)

    def _scopes_of_watches(self) -> list[Json]:
        names = {"env": self.env, "observation": self.observation, "info": self.info}
        if ale := getattr(self.env.unwrapped, "ale", None):
            # NumPy's bytes would overflow in `ram[1] * 256 + ram[0]`.
            names["ram"] = ale.getRAM().tolist()
        # Wrappers don't pass on the attributes of what they wrap.
        return [names | {"env": it} for it in _environments.layers(self.env)]

    def screenshot(self) -> bytes | None:
        return encode_png(self.env.render())

    def close(self) -> None:
        self.env.close()


def _main() -> None:
    parser = argparse.ArgumentParser("python -m playproof.gymnasium", description=__doc__)
    parser.add_argument("env_id", help="such as CartPole-v1, or MODULE:ID to import a module first")
    env_id = parser.parse_args().env_id
    serve(lambda **settings: GymnasiumGame(_environments.make(env_id, settings)))


if __name__ == "__main__":
    _main()
