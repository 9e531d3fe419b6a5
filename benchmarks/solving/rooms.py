"""Random `lab` levels of up to 16 rooms. The seed also picks the style."""

from random import Random

from oracle import Cell

SHAPES = [(2, 1), (2, 2), (3, 2), (4, 2), (3, 3), (3, 3), (9, 1), (4, 3), (5, 3), (4, 4), (4, 4)]
# More would be too slow for the brute-force search.
MOST_LINKED_BUTTONS = 18


class Rooms:
    def __init__(self, seed: int, creatures: bool = False, infernos: bool = False) -> None:
        self.random = Random(seed)
        across, down = self.random.choice(SHAPES)
        self.count, self.across = across * down, across
        self.xs, self.zs = self._walls(across), self._walls(down)
        self.cells = {
            (x, z): "w" if x in self.xs or z in self.zs else "f"
            for z in range(self.zs[-1] + 1)
            for x in range(self.xs[-1] + 1)
        }
        self.doors: list[set[int]] = []
        self.links: list[str] = []
        self._cut_doors()
        self._put(0, "a^agent")
        self._put(self.random.choice([self.count - 1, self._any_room()]), "g^Finish")
        self._wire()
        self._furnish(creatures, [0, 0, 0, 0.05, 0.3] + [0.8] * infernos)

    def _walls(self, rooms: int) -> list[int]:
        widest, places = self.random.choice([3, 5, 8, 14]), [0]
        for _ in range(rooms):
            places.append(places[-1] + 1 + self.random.randint(3, widest))
        return places

    def _any_room(self) -> int:
        return self.random.randrange(self.count)

    def _floor(self, room: int) -> list[Cell]:
        row, column = divmod(room, self.across)
        return [
            (x, z)
            for z in range(self.zs[row] + 1, self.zs[row + 1])
            for x in range(self.xs[column] + 1, self.xs[column + 1])
        ]

    def _put(self, room: int, text: str) -> None:
        if free := [cell for cell in self._floor(room) if self.cells[cell] == "f"]:
            self.cells[self.random.choice(free)] = text if text == "w" else f"f:{text}"

    def _cut_doors(self) -> None:
        random, groups = self.random, list(range(self.count))
        loops, opened = random.choice([0, 0.3, 1]), random.choice([0, 0.15, 0.4])
        gaps, twins = random.choice([0, 0, 0.2]), random.choice([0, 0, 0.2])
        pairs = [(it, it + 1) for it in range(self.count) if (it + 1) % self.across]
        pairs += [(it, it + self.across) for it in range(self.count - self.across)]
        for a, b in random.sample(pairs, len(pairs)):
            if groups[a] == groups[b] and random.random() >= loops:
                continue
            groups = [groups[a] if it == groups[b] else it for it in groups]
            dx, dz = (0, 1) if b - a == self.across else (1, 0)
            ahead = [(x + dx, z + dz) for x, z in self._floor(a)]
            wall = [cell for cell in ahead if self.cells[cell] == "w"]
            for cell in random.sample(wall, 1 + (random.random() < twins)):
                self.cells[cell] = "f"
                if random.random() >= gaps:
                    symbol = "od" if random.random() < opened else "d"
                    self.cells[cell] = f"f:{symbol}>{'se'[dx]}^d{len(self.doors)}"
                    self.doors.append({a, b})

    def _wire(self) -> None:
        random, doors = self.random, range(len(self.doors))
        most_buttons, most_links = random.randint(1, 3), random.randint(1, 4)
        rooms = [it for it in range(self.count) for _ in range(random.randint(1, most_buttons))]
        rooms = rooms[:1] + random.sample(rooms[1:], len(rooms) - 1)
        for number, room in enumerate(rooms):
            self._put(room, f"b^b{number}")
            targets = set(random.sample(doors, min(len(doors), random.randint(0, most_links))))
            near = [door for door in doors if room in self.doors[door]]
            if near and random.random() < 0.8:
                targets.add(random.choice(near))
            if number < MOST_LINKED_BUTTONS:
                self.links.append(",".join([f"b{number}", *(f"d{it}" for it in sorted(targets))]))

    def _furnish(self, creatures: bool, fires: list[float]) -> None:
        random, floor = self.random, list(self.cells.values()).count("f")
        shares = {"dhf": fires, "w": [0, 0, 0.1], "t": [0, 0, 0.05]}
        for text, choices in shares.items():
            for _ in range(int(floor * random.choice(choices))):
                self._put(self._any_room(), text)
        for number in range(random.choice([0, 0, 1, 2])):
            self._put(self._any_room(), f"g^flag{number}")
        for number in range(random.randint(1, 3) if creatures else 0):
            self._put(self._any_room(), f"m^monster{number}")
        self.storeys = random.randint(0, 2)

    def csv(self) -> str:
        rows = [[self.cells[x, z] for x in range(self.xs[-1] + 1)] for z in range(self.zs[-1] + 1)]
        tops = [[it if it == "w" else "" for it in row] for row in rows]
        layers = [rows, *[tops] * self.storeys]
        sheets = ["".join(",".join(row) + "\n" for row in layer) for layer in layers]
        return "|".join(["".join(link + "\n" for link in self.links), *sheets])
