import playproof


class Counter(playproof.Game):
    def __init__(self, target: int = 10) -> None:
        self.target = target
        self.description = {
            "name": "counter",
            "agents": ["player"],
            "agent_fields": {"count": "int"},
            "actions": {"add": [{"name": "amount", "type": "int", "range": [1, 5]}]},
        }

    def reset(self, seed: int) -> None:
        self.count = seed % 3

    def step(self, commands: dict[str, playproof.Command]) -> None:
        if "player" in commands:
            self.count += commands["player"].args[0]

    def observe(self) -> dict[str, object]:
        won = self.count >= self.target
        return {"over": won, "won": won, "agents": {"player": {"fields": {"count": self.count}}}}


playproof.serve(Counter)
