"""Small input that asks for a given amount of work, for each limit on work."""

import json
import math
import sys
from collections.abc import Callable

from sizes import Case, play

GAME = """import json, sys
state, saved = 0, {}
for request in map(json.loads, sys.stdin):
    op, command = request["op"], (request.get("commands") or {}).get("p")
    if op == "hello":
        reply = {"protocol": 1, "description": DESCRIPTION}
    elif op == "configure":
        reply = {"description": DESCRIPTION}
    elif op == "save":
        saved[request["snapshot"]], reply = state, {}
    elif op == "restore":
        state, reply = saved[request["snapshot"]], {}
    elif op in ("reset", "step"):
        state = 0 if op == "reset" else step(state, *(command or {}).get("args", []))
        reply = {"frame": frame(state)}
    else:
        reply = {}
    print(json.dumps({"id": request["id"]} | reply), flush=True)
"""


def program(description: dict[str, object], rules: str, body: str) -> Case:
    """A game whose state is one number. `rules` defines `step` and `frame`."""
    source = f"DESCRIPTION = { ({'name': 'g', 'agents': ['p']} | description)!r}\n{rules}\n{GAME}"
    tests = f'game exec({json.dumps(sys.executable)}, "g.py")\ntest "t" {{ {body} }}'
    return {"g.py": source, "t.play": tests}, ["run", "--step-timeout=600"]


def chatter(count: int, first: str) -> Case:
    rules = """message = {"sender": "a", "receiver": "b", "performative": "inform"}
step = lambda state: state + 1
frame = lambda state: {"messages": [message] * 2000 * (state > 1)}"""
    return program({"messaging": {}}, rules, f"{first}; wait {count // 2000}")


def mutants(count: int) -> Case:
    parameters = [{"name": "fault", "type": "int"}]
    description = {"parameters": parameters, "configurable": True, "reusable": True}
    rules = "step = lambda state: state\nframe = lambda state: {}"
    return program(description, rules, f"mutants(fault = 1..{count}); vary(fault = 0..0); wait")


def tree(states: int) -> Case:
    """Each state but a leaf leads to two new ones, and none wins."""
    action = {"go": [{"name": "way", "type": "int", "range": [1, 2]}]}
    rules = f"""def step(state, way=0):
    return state * 2 + way if way and state < {states // 2} else state
frame = lambda state: {{"agents": {{"p": {{"fields": {{"n": state}}}}}}}}"""
    description = {"actions": action, "agent_fields": {"n": "int"}, "saves": True}
    return program(description, rules, "solve game.won")


def switchboard(states: int) -> Case:
    """Each button flips two doors of a row, of which an odd number are shut."""
    buttons = math.ceil(math.log2(states * 0.95))  # Each doubles the states.
    links = "".join(f"b{it},d{it},d{it + 1}\n" for it in range(buttons))
    doors = "f:d^d0," + "".join(f"f:od^d{it + 1}," for it in range(buttons))
    rows = ["".join(f"f:b^b{it}," for it in range(buttons)), "f:a^p" + ",f" * buttons, doors]
    wish = " and ".join(f'entity("d{it}").open' for it in range(buttons + 1))
    return play(f'test "t" {{ solve {wish} }}', links + "|" + "\n".join(rows) + "\n")


def machine(count: int, formula: str = "always n >= 0", variables: int = 1, ways: int = 1) -> Case:
    lines = ["var n = 0", *(f"var v{it} = 0" for it in range(1, variables)), "state s"]
    lines += [f"transition t{it} from s when n < {count} then n = n + 1" for it in range(ways)]
    files, _ = play("machine {\n" + "\n".join(lines) + f'\nproperty "p": {formula}\n}}')
    return files, ["model", "check", "t.play"]


def learning(states: int) -> Case:
    """Each of the ground's cells is a state."""
    side = math.isqrt(states)
    rows = [["f"] * side for _ in range(side)]
    rows[0][:2] = "f:a^p", "f:g^Finish"
    level = "".join(",".join(row) + "\n" for row in rows)
    return {"l.csv": level}, ["difficulty", "lab", "l.csv"]


CASES: dict[str, Callable[[int], Case]] = {
    "Messages under way": lambda n: chatter(n, "disturb(delay = 1, longest = 10000)"),
    "Messages in one episode": lambda n: chatter(n, "disturb(drop = 0)"),
    "Steps of a message's delay": lambda n: chatter(0, f"disturb(delay = 1, longest = {n})"),
    "Runs of one seed": lambda n: play(f'test "t" (succeeds = 0.5, runs = {n}) {{ wait }}'),
    "Values in one range": mutants,
    "States that `solve` predicts": switchboard,
    "Played states": tree,
    "Configurations of a machine": machine,
    "Values in all configurations": lambda n: machine(n // 200, variables=200),
    "Transitions between": lambda n: machine(n // 100, ways=100),
    "Configurations paired": lambda n: machine(
        n // 8, 'always (transition == "t0" implies always[3, 3] n >= 0)', ways=2
    ),
    "States to learn": learning,
}
