"""What all agents share: sending messages, and understanding their content."""

from typing import Any

Json = dict[str, Any]

REQUEST = "fipa-request"
CONTRACT_NET = "fipa-contract-net"
CLAIM = "charger-claim"
HEAVIEST = 50_000

_PLACE = {"x": (0, 99), "z": (0, 99)}
_WASTE = _PLACE | {"job": (1, 1_000_000), "grams": (1, HEAVIEST)}
# The agents' own reading of cleaners.ttl. The tests hold the two against each other.
_RANGES: dict[str, dict[str, tuple[int, int]]] = {
    "Move": _PLACE,
    "Position": _PLACE,
    "Collect": _WASTE,
    "Claim": {"since": (0, 1_000_000_000)},
    "Bid": {"job": (1, 1_000_000), "cost": (0, 10_000), "spare": (0, HEAVIEST - 1)},
    "ListPeers": {},
}


def understood(message: Json, *concepts: str) -> Json | None:
    """The message's content, if it is a valid one of these concepts."""
    content = message.get("content")
    if not isinstance(content, dict) or content.get("type") not in concepts:
        return None
    for name, (least, greatest) in _RANGES[content["type"]].items():
        value = content.get(name)
        if type(value) is not int or not least <= value <= greatest:
            return None
    return content


class Agent:
    """Something with a name, which takes messages and then acts once a step."""

    def __init__(self, name: str, outbox: list[Json]) -> None:
        self.name, self.outbox = name, outbox
        self.now = 0
        self._conversations = 0
        self._heard: set[tuple[str, str, str]] = set()

    def new_conversation(self) -> str:
        self._conversations += 1
        return f"{self.name}-{self._conversations}"

    def send(
        self, to: str, act: str, content: Json | None, conversation: str = "", protocol: str = ""
    ) -> None:
        message: Json = {"sender": self.name, "receiver": to, "performative": act}
        if conversation:
            message["conversation"], message["protocol"] = conversation, protocol
        if content:
            message["content"] = content
        self.outbox.append(message)

    def reply(self, to: Json, act: str, content: Json | None = None) -> None:
        self.send(to["sender"], act, content, to.get("conversation", ""), to.get("protocol", ""))

    def receive(self, message: Json) -> None:
        """Hands the message on, unless it is a duplicate."""
        key = (message["sender"], message.get("conversation", ""), message["performative"])
        if key not in self._heard:
            if key[1]:
                self._heard.add(key)
            self.hear(message)

    def hear(self, message: Json) -> None:
        raise NotImplementedError

    def act(self) -> None:
        """Does what it has to, unasked."""
