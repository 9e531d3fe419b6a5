"""A stall that goes wrong in the way that its arguments say: FAULT, then what it declares."""

import json
import os
import pathlib
import sys
import threading
import time

FAULT, *DECLARED = sys.argv[1:]
DESCRIPTION = {
    "name": "stall",
    "agents": ["p"],
    "agent_fields": {"bag": "int", "hash": "int"},
    "actions": {"buy": [], "sell": []},
} | dict.fromkeys(DECLARED, True)


def send(message):
    print(json.dumps(message), flush=True)


def note(word):
    with pathlib.Path("log").open("a") as log:
        print(word, file=log)


def die_soon():
    time.sleep(0.1)
    os._exit(9)


note("start")
bag = sales = seed = 0
is_spoilt = False
for line in sys.stdin:
    request = json.loads(line)
    reply, frame = {"id": request["id"]}, {}
    action = request.get("commands", {}).get("p", {}).get("action")
    if request["op"] == "hello":
        send(reply | {"protocol": 1, "description": DESCRIPTION})
        continue
    if request["op"] == "end":
        note("end")
        send(reply | ({"error": "a thread died"} if is_spoilt and FAULT == "end" else {}))
        continue
    if request["op"] == "reset":
        if is_spoilt and FAULT == "late":
            break
        if is_spoilt and FAULT == "timer":
            time.sleep(60)
        bag, sales, seed = 0, 0, request["seed"]
    elif action == "buy":
        bag += 1
    elif action == "sell" and bag == 0 and FAULT == "raises":
        [].pop()
    elif action == "sell" and bag == 0:
        frame["refused"] = [{"agent": "p", "why": "the bag is empty"}]
    elif action == "sell":
        bag, sales = bag - 1, sales + 1
        is_spoilt |= seed == 2
        if is_spoilt and FAULT == "timer":
            threading.Thread(target=die_soon, daemon=True).start()
        if sales == 3 and FAULT == "raises":
            {}["bonus"]
    frame["agents"] = {"p": {"fields": {"bag": bag, "hash": hash("stall")}}}
    send(reply | {"frame": frame})

if is_spoilt and FAULT == "late":
    send({"error": "a thread died"})
if is_spoilt and FAULT == "status":
    os._exit(7)
