"""Input of a given size, for each limit on size or nesting."""

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROOM = "f:a^p,f\n"
LOG = "1|0|T|a|saw x\n1|0|T|a|believes b=1\n"
GAME = """import json, sys
for request, reply in zip(sys.stdin, open("replies")):
    print(json.dumps({"id": json.loads(request)["id"]})[:-1] + "," + reply[1:], end="", flush=True)
"""

# The files to write, and the command's arguments.
Case = tuple[dict[str, str], list[str]]


def play(text: str, level: str = ROOM, *flags: str) -> Case:
    return {"t.play": f'game lab(level = "l.csv")\n{text}', "l.csv": level}, ["run", *flags]


def test(body: str, level: str = ROOM) -> Case:
    return play(f'test "t" {{\n{body}\n}}', level)


def level(text: str) -> Case:
    return test("wait", text)


def check(formula: str, trace: str = "x,y\n1,1\n", *flags: str) -> Case:
    name = "t.jsonl" if trace.startswith("{") else "t.csv"
    return {"p.play": f'property "p": {formula}', name: trace}, ["check", "p.play", name, *flags]


def story(text: str, phrases: str = "") -> Case:
    files = {"s.feature": f"Feature: f\n{text}", "s.phrases": phrases, "a.log": LOG}
    return files, ["check", "s.feature", "a.log"]


def scenario(when: str = "it sees x") -> str:
    return f"Scenario: s\nWhen {when}\nThen it immediately believes b is 1\n"


def game(frames: list[dict[str, object]], fields: int = 0) -> Case:
    description = {"name": "g", "agents": ["p"], "kinds": {"k": {}}, "messaging": {}}
    description["game_fields"] = {f"f{place}": "int" for place in range(fields)}
    replies = [{"protocol": 1, "description": description}, *({"frame": it} for it in frames)]
    tests = (
        f'game exec({json.dumps(sys.executable)}, "g.py")\ntest "t" {{ wait {len(frames) - 1} }}'
    )
    lines = "".join(json.dumps(reply) + "\n" for reply in replies)
    return {"g.py": GAME, "replies": lines, "t.play": tests}, ["run", "--step-timeout=600"]


def crowd(count: int) -> Case:
    def frame(start: int) -> dict[str, object]:
        ids = range(start, min(start + 300_000, count))
        entities = [{"id": str(place), "kind": "k"} for place in ids]
        return {"changes": start > 0, "agents": {"p": {"entities": entities}}}

    return game([frame(start) for start in range(0, count, 300_000)])


def talk(count: int, content: str) -> Case:
    message = {"sender": "a", "receiver": "b", "performative": "inform", "content": content}
    return game([{}, {"messages": [message] * count}, {}])


def parsed(text: str, files: dict[str, str]) -> Case:
    return files | {"t.play": f'{text}\ntest "t" {{ wait }}'}, ["run", "--list"]


def ontology(concepts: dict[str, object], padding: int = 0) -> Case:
    schema = json.dumps({"$defs": concepts}) + " " * padding
    return parsed('ontology "o.json"', {"o.json": schema})


def concept(fields: int) -> dict[str, object]:
    return {"type": "object", "properties": {f"f{it}": {"type": "integer"} for it in range(fields)}}


def nested(depth: int) -> dict[str, object]:
    def holder(inner: int) -> dict[str, object]:
        field = {"f": {"$ref": f"#/$defs/C{inner}"}}
        return {"type": "object", "properties": field, "required": ["f"]}

    return {f"C{it}": holder(it + 1) for it in range(depth)} | {f"C{depth}": concept(1)}


def goals(count: int, is_chain: bool) -> Case:
    def parts(place: int) -> str:
        return f'{{ all_of "g{place + 1}" }}' if is_chain and place + 1 < count else ""

    listed = "".join(f'goal "g{it}" {parts(it)}\n' for it in range(count))
    return {"a.goals": f'actor "a" {{\n{listed}}}'}, ["derive"]


def protocol(moves: int) -> Case:
    listed = "".join(f"s{it}: initiator inform to s{it + 1}\n" for it in range(moves))
    return parsed(f'protocol "p" {{\n{listed}end s{moves}\n}}', {})


def learnt(size: int) -> Case:
    model = (ROOT / "crates/playproof/tests/fixtures/model-1.json").read_text()
    return {"m.json": model + " " * size}, ["model", "draw", "m.json"]


def platform(cells: int) -> Case:
    drawing = "S" + "." * 98 + "F\n" + ("#" * 100 + "\n") * (cells // 100 - 1)
    return {"l.txt": drawing, "t.play": 'game platform(level = "l.txt")\ntest "t" { wait }'}, [
        "run"
    ]


def events(kinds: int) -> Case:
    table = "event,start,end\n" + "".join(f"e{it},{it},{it + 1}\n" for it in range(kinds))
    return {"e.csv": table}, ["load", "e.csv", "--task=0..100"]


def mesh(corners: list[list[float]], sight: float = 10) -> Case:
    files, arguments = game([{"agents": {"p": {"at": [0, 0, 0], "polygons": [corners]}}}] * 2)
    move = {"go": [{"name": it, "type": "float"} for it in ("dx", "dz")]}
    movement = {"type": "mesh", "action": "go", "speed": 1, "radius": 0.1, "sight": sight}
    declared = json.dumps({"actions": move, "movement": movement})[1:-1]
    return files | {"replies": files["replies"].replace('"messaging": {}', declared)}, arguments


def disc(corners: int, radius: float) -> list[list[float]]:
    angles = (math.tau * it / corners for it in range(corners))
    return [[radius * math.cos(it), 0, radius * math.sin(it)] for it in angles]


def square(side: float) -> list[list[float]]:
    return [[x * side, 0, z * side] for x, z in ((0, 0), (1, 0), (1, 1), (0, 1))]


def questionnaires(cells: int) -> Case:
    scales = ["mental", "physical", "temporal", "performance", "effort", "frustration"]
    head = ",".join(scales + [f"c{it}" for it in range(94)])
    return {"a.csv": head + "\n" + (",".join("5" * 100) + "\n") * (cells // 100)}, [
        "tlx",
        "a.csv",
        "--scale=100",
    ]


def forage(food: int) -> Case:
    tests = 'game forage(level = "l.txt")\ntest "t" { wait }'
    return {"l.txt": "34" + "2" * food, "t.play": tests}, ["run"]


def tagged(depth: int) -> Case:
    files, arguments = story("@a\n" + scenario())
    return files, [*arguments, f"--tags={'(' * depth}@a{')' * depth}"]


def imports(count: int) -> Case:
    files, arguments = play(
        "".join(f'import "{it}.txt"\n' for it in range(count)) + 'test "t" { wait }'
    )
    return files | {f"{it}.txt": "" for it in range(count)}, arguments


def rows(cell: str, count: int) -> str:
    return (",".join([cell] * 1000) + "\n") * (count // 1000)


def joined(term: str, count: int) -> str:
    """A balanced conjunction, so that it is wide and not deep."""
    half = count // 2
    return f"({joined(term, half)} and {joined(term, count - half)})" if half else term


def aliases(count: int) -> str:
    return (
        "".join(f"it p{it} => it p{it + 1}\n" for it in range(count - 1))
        + f"it p{count - 1} => it sees x"
    )


CASES: dict[str, Callable[[int], Case]] = {
    "Bytes of a `.play`": lambda n: test("wait\n" + "# comment\n" * (n // 10)),
    "Imports": imports,
    "Brackets": lambda n: test(f"assert {'(' * n}true{')' * n}"),
    "Depth": lambda n: test(f"assert me.x{' + 1' * n} > 0"),
    "Terms and statements": lambda n: test("succeed\n" * n),
    "Seeds": lambda n: play(f'test "t" (seeds = 1..{n}) {{ wait }}', ROOM, "--shard=1/10000"),
    "Operators": lambda n: check(joined("(eventually x > 0)", n // 3)),
    "Terms of a `sequence`": lambda n: check(f"sequence({', '.join(['x > 0'] * n)})"),
    "Comparisons": lambda n: check(f"always {joined('(mean(x where y > 0) > 0)', n)}"),
    "A bound": lambda n: check(f"eventually[0, {n}] x > 0"),
    "Cells of a `covered`": lambda n: check(
        f"eventually covered(rect(0, 0, 1000, {n // 1000}), x, y) > 0"
    ),
    "Rounds": lambda n: test(f"repeat {n} {{ succeed }}"),
    "Bytes of a level": lambda n: level(ROOM + ("w" + " " * 4999 + "\n") * (n // 5001)),
    "Lines of a level": lambda n: level("b,d\n" * n + "|f:a^p,f:b^b,f:d^d\n"),
    "Columns ×": lambda n: level(
        "f:a^p" + ",w" * 999 + "\n" + "w\n" * 999 + "|,w\n" * round(n / 1e6 - 1)
    ),
    "Columns": lambda n: level("f:a^p" + ",f" * (n - 1)),
    "Rows of a layer": lambda n: level(ROOM + "f\n" * (n - 1)),
    "Layers": lambda n: level("|" + ROOM + "|,w\n" * (n - 1)),
    "Entities of a level": lambda n: level(ROOM + rows("f:c", n)),
    "Players": lambda n: level(",".join(f"f:a^p{it}" for it in range(n))),
    "Links": lambda n: level(("b" + ",d" * 1000 + "\n") * (n // 1000) + "|f:a^p,f:b^b,f:d^d\n"),
    "Bytes of one line": lambda n: check("always x > 0", f"x,y\n1,{'a' * n}\n"),
    "Nesting in JSON": lambda n: check("always x > 0", f'{{"x":1,"y":{"[" * n}{"]" * n}}}\n'),
    "Groups": lambda n: check(
        "always x > 0", "x,y\n" + "".join(f"1,{it}\n" for it in range(n)), "--by=y"
    ),
    "Bytes of a `.feature`": lambda n: story(scenario() + "# comment\n" * (n // 10)),
    "Bytes of its scenarios": lambda n: story(
        f"Background:\nGiven agent is type {'T' * 10_000}\n" + scenario() * (n // 10_100)
    ),
    "Scenarios": lambda n: story(scenario() * n),
    "Bytes of one step": lambda n: story(scenario(f"it sees {'x' * n}")),
    "Phrases defined": lambda n: story(scenario("it p0"), aliases(n)),
    "Phrases": lambda n: story(scenario(), "".join(f"it p{it} => it sees x\n" for it in range(n))),
    "Bytes of one message": lambda n: game([{}, {"errors": ["x" * n]}]),
    "Keys of one object": lambda n: game([{}, {}], n),
    "Entities in one agent's": crowd,
    "Messages of": lambda n: talk(n, "x"),
    "Bytes of one such": lambda n: talk(1, "x" * n),
    "Bytes of a learnt": learnt,
    "Bytes of an ontology": lambda n: ontology({"C": concept(1)}, n),
    "Concepts": lambda n: ontology({f"C{it}": concept(1) for it in range(n)}),
    "Nesting of concepts": lambda n: ontology(nested(n)),
    "Fields, rules": lambda n: ontology({"C": concept(n)}),
    "Moves of": protocol,
    "Goals, or": lambda n: goals(n, False),
    "Levels of goals": lambda n: goals(n, True),
    "Cells of a `platform`": platform,
    "Kinds of event": events,
    "Food": forage,
    "Cells of a table": questionnaires,
    "Nesting of `--tags`": tagged,
    "Corners": lambda n: mesh(disc(n, 5)),
    "A coordinate": lambda n: mesh(square(n), sight=n),
    "Patches": lambda n: mesh(square(math.sqrt(n)), sight=2),
    "Bytes of a file to mutate": lambda n: (
        {"a.c": "f(a + b);\n" * (n // 10)},
        ["mutate", "a.c", "--list", "--lines=1"],
    ),
}
