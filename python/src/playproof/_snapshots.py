"""Where a session keeps the states that Playproof has saved."""

from typing import Any

from playproof._game import Game, Json


class Snapshots:
    """What the game's own `save` gives. Each method takes a request, and gives its answer."""

    def __init__(self) -> None:
        self._states: dict[int, Any] = {}

    def note(self, request: Json) -> None:
        """Hear of a `reset` or a `step`."""
        if request["op"] == "reset":
            self._states.clear()

    def save(self, game: Game, request: Json) -> Json:
        self._states[request["snapshot"]] = game.save()
        return {}

    def restore(self, game: Game, request: Json) -> Json:
        game.restore(self._states[request["snapshot"]])
        return {}

    def free(self, request: Json) -> Json:
        for number in request["snapshots"]:
            self._states.pop(number, None)
        return {}
