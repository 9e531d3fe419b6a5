"""A vault whose keys get used up. Its first level has a softlock, which `fixed` mends."""

import playproof

# `@` is the player, `k` a key, `D` a locked door and `X` the exit. Any key opens any door, once.
LEVEL = [
    "###########",
    "#@.k#...#X#",
    "#...D.k.D.#",
    "##D########",
    "#...#      ",
    "#####      ",
]
# The closet gives back the key that its door takes.
FIXED = [*LEVEL[:4], "#..k#      ", LEVEL[5]]
KINDS = {"k": "key", "D": "door", "X": "exit"}
OFFSET = {"type": "int", "range": [-1, 1]}

Cell = tuple[int, int]


class Vault(playproof.Game):
    def __init__(self, fixed: bool = False) -> None:
        rows = FIXED if fixed else LEVEL
        self.plan = {(x, z): sign for z, row in enumerate(rows) for x, sign in enumerate(row)}
        self.things = {
            cell: (f"{KINDS[sign]}_{cell[0]}_{cell[1]}", KINDS[sign])
            for cell, sign in self.plan.items()
            if sign in KINDS
        }
        self.description = {
            "name": "vault",
            "agents": ["player"],
            "agent_fields": {"keys": "int"},
            "actions": {
                "move": [{"name": "dx", **OFFSET}, {"name": "dz", **OFFSET}],
                "unlock": [{"name": "door", "type": "entity"}],
            },
            "movement": {"type": "grid", "action": "move"},
            "kinds": {
                "key": {},
                "door": {
                    "fields": {"open": "bool"},
                    "operated_by": "unlock",
                    "blocks": {"unless": "open"},
                },
                "exit": {"ends_game": True},
            },
            "reach": 1,
            "reusable": True,
            "shows_all_state": True,
        }

    def reset(self, seed: int) -> None:
        self.at = next(cell for cell, sign in self.plan.items() if sign == "@")
        self.keys = 0
        # The keys that were taken and the doors that were opened.
        self.used: set[Cell] = set()
        self.is_first_frame = True

    def step(self, commands: dict[str, playproof.Command]) -> None:
        self.is_first_frame = False
        match commands.get("player"):
            case playproof.Command("move", [dx, dz]) if abs(dx) + abs(dz) == 1:
                self.enter((self.at[0] + dx, self.at[1] + dz))
            case playproof.Command("unlock", [name]) if self.keys > 0:
                for cell, thing in self.things.items():
                    is_near = abs(cell[0] - self.at[0]) + abs(cell[1] - self.at[1]) == 1
                    if thing == (name, "door") and is_near and cell not in self.used:
                        self.used.add(cell)
                        self.keys -= 1

    def enter(self, cell: Cell) -> None:
        sign = "." if cell in self.used else self.plan[cell]
        if sign not in "#D":
            self.at = cell
        if sign == "k":
            self.used.add(cell)
            self.keys += 1

    def observe(self) -> dict[str, object]:
        entities, destroyed = [], []
        for cell, (name, kind) in self.things.items():
            if kind == "key" and cell in self.used:
                destroyed.append(name)
            else:
                fields = {"open": cell in self.used} if kind == "door" else {}
                entities.append({"id": name, "kind": kind, "at": cell, "fields": fields})
        plan = self.plan if self.is_first_frame else {}
        seen = {
            "at": self.at,
            "fields": {"keys": self.keys},
            "entities": entities,
            "destroyed": destroyed,
            "tiles": [{"at": at, "solid": sign == "#"} for at, sign in plan.items() if sign != " "],
        }
        won = self.plan[self.at] == "X"
        return {"over": won, "won": won, "agents": {"player": seen}}


playproof.serve(Vault)
