"""A shop with a planted fault: selling from a full bag under three curses goes wrong."""

import json
import os
import pathlib
import random
import sys
import time

DESCRIPTION = {
    "name": "shop",
    "agents": ["player"],
    "agent_fields": {"gold": "int", "bag": "int"},
    "actions": {name: [] for name in ["buy", "drop", "curse", "pray", "sell", "chat"]},
    "reusable": True,
}
FULL = 6
FAULT = pathlib.Path("fault").read_text()

pathlib.Path("started").touch()
gold = bag = curses = 0
for line in sys.stdin:
    request = json.loads(line)
    if "reset" in line:
        gold, bag, curses = 10, 0, 0
    elif '"buy"' in line:
        bag = min(bag + 1, FULL if FAULT != "smaller bag" else 3)
    elif '"drop"' in line:
        bag = 0
    elif '"curse"' in line:
        curses += 1
    elif '"pray"' in line:
        curses = 0
    elif '"sell"' in line and bag == FULL and curses >= 3:
        if FAULT == "crash":
            os._exit(3)
        if FAULT == "hang":
            time.sleep(5)
        if FAULT == "debt" or (FAULT == "flaky" and random.random() < 0.6):
            gold = -10
    reply = {"frame": {"agents": {"player": {"fields": {"gold": gold, "bag": bag}}}}}
    if request["id"] == 1:
        reply = {"protocol": 1, "description": DESCRIPTION}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
