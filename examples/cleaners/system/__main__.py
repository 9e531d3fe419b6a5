"""The cleaning robots, as a program that speaks Playproof's protocol on its standard streams."""

import json
import sys
from typing import Any

from building import Building, describe


def answer(request: dict[str, Any], building: Building) -> tuple[dict[str, Any], Building]:
    match request["op"]:
        case "hello":
            return {"protocol": 1, "description": describe()}, Building(request["parameters"])
        case "configure":
            return {"description": describe()}, Building(request["parameters"])
        case "reset":
            building.reset(request["seed"])
        case "step":
            building.step(request["commands"].get("janitor"), request.get("deliver", []))
        case other:
            return {"error": f"unknown operation `{other}`", "fault": "protocol"}, building
    return {"frame": building.frame()}, building


def main() -> None:
    building = Building({})
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    for line in sys.stdin:
        if line.strip():
            request = json.loads(line)
            reply, building = answer(request, building)
            sys.stdout.write(encode({"id": request["id"], **reply}) + "\n")
            sys.stdout.flush()


main()
