"""A cleaning robot: its beliefs, and the plans that it chooses among."""

from random import Random

import faults
from body import CAPACITY, Body
from room import BIN, CHARGER, Cell, gap
from talk import CLAIM, HEAVIEST, REQUEST, Agent, Json, understood

CHARGE_PER_STEP = 50
# After this many steps without an answer, it asks again.
RETRY = 25


class Robot(Agent):
    """Charging comes first. Otherwise it works through its orders, and bids when it has none."""

    def __init__(self, name: str, outbox: list[Json], body: Body, random: Random) -> None:
        super().__init__(name, outbox)
        self.body, self.room, self.fault, self.random = body, body.room, body.fault, random
        self.plan = "idle"
        self.orders: list[Json] = []
        self.load = 0
        self.peers: list[str] | None = None
        self.positions: dict[str, Cell] = {}
        self.announced = (0, body.cell)
        self.asked_at = -RETRY
        self.wants_charge = False
        # Its claim to the charger: since when, in which conversation, and who has yet to agree.
        self.claim: tuple[int, str, set[str]] | None = None
        self.deferred: list[Json] = []

    def hear(self, message: Json) -> None:
        content = message.get("content")
        match message["performative"]:
            case "request" if claim := understood(message, "Claim"):
                self._consider_claim(message, claim["since"])
            case "request" if understood(message, "Move", "Collect"):
                self.reply(message, "agree")
                self.orders.append(message)
            case "cfp" if task := understood(message, "Collect"):
                self._bid(message, task)
            case "accept-proposal" if understood(message, "Collect"):
                self.orders.append(message)
            case "request" | "cfp" | "accept-proposal":
                self.reply(message, "not-understood")
            case "reject-proposal" if self.fault == faults.ANSWERS_A_REJECTION:
                self.reply(message, "failure", {"type": "Reason", "why": "outbid"})
            case "agree" if self.claim and message.get("conversation") == self.claim[1]:
                self.claim[2].discard(message["sender"])
            case "inform" if position := understood(message, "Position"):
                self.positions[message["sender"]] = (position["x"], position["z"])
            case "inform" if isinstance(content, dict) and content.get("type") == "Peers":
                self.peers = list(content["names"])

    def _bid(self, call: Json, task: Json) -> None:
        if self.orders or self.wants_charge:
            self.reply(call, "refuse", {"type": "Reason", "why": "busy"})
            return
        spare = HEAVIEST - task["grams"]
        if self.fault == faults.MISCOUNTS_A_FULL_LOAD:
            spare -= 1
        cost = gap(self.body.cell, (task["x"], task["z"]))
        self.reply(
            call, "propose", {"type": "Bid", "job": task["job"], "cost": cost, "spare": spare}
        )

    def _consider_claim(self, message: Json, since: int) -> None:
        """The earlier claim goes first, and of two equal ones the first by name."""
        is_mine = self.claim is not None and (
            self.plan == "charge"
            or (self.claim[0], self.name) < (since, message["sender"])
            or (self.claim[0] == since and self.fault == faults.BREAKS_NO_TIES_AT_THE_CHARGER)
        )
        if is_mine:
            self.deferred.append(message)
        else:
            self.reply(message, "agree")

    def act(self) -> None:
        if self.peers is None and self.now >= self.asked_at + RETRY:
            self.asked_at = self.now
            self.send(
                "directory", "request", {"type": "ListPeers"}, self.new_conversation(), REQUEST
            )
        self.body.look()
        self.wants_charge = self.wants_charge or self.body.is_low()
        if self.wants_charge:
            self._recharge()
        elif not self.orders:
            self.plan = "idle"
        elif self.orders[0]["content"]["type"] == "Move":
            self._move(self.orders[0]["content"])
        else:
            self._clean(self.orders[0]["content"])
        self._broadcast()

    def _finish(self, why_not: str = "") -> None:
        order, (x, z) = self.orders.pop(0), self.body.cell
        if why_not:
            self.reply(order, "failure", {"type": "Reason", "why": why_not})
        else:
            self.reply(order, "inform", {"type": "Position", "x": x, "z": z})

    def _move(self, order: Json) -> None:
        self.plan, target = "move", self.room.nearest(order["x"], order["z"])
        if self.body.cell == target:
            self._finish()
        elif not self.body.drive(target):
            self._finish("blocked")

    def _clean(self, order: Json) -> None:
        self.plan = "carry" if self.load else "fetch"
        target = BIN if self.load else (order["x"], order["z"])
        slip = 0.9 if self.fault == faults.HAS_A_WORN_GRIPPER else 0.1
        if target not in self.room.around:
            self._finish("outside")
        elif self.body.cell != target:
            if not self.body.drive(target) and not self.load:
                self._finish("blocked")
        elif self.load:
            self.load, self.room.binned = 0, self.room.binned + 1
            self._finish()
        elif not (here := [job for job, (at, _) in self.room.waste.items() if at == target]):
            self._finish("gone")
        elif self.random.random() >= slip:
            self.load = self.room.waste.pop(order["job"] if order["job"] in here else here[0])[1]

    def _recharge(self) -> None:
        if self.body.cell != CHARGER:
            self.plan = "return"
            self.body.drive_home()
        elif self.peers is not None and self._has_the_charger(self.peers):
            self.plan = "charge"
            self.body.battery = min(CAPACITY, self.body.battery + CHARGE_PER_STEP)
            if self.body.battery >= CAPACITY // (
                2 if self.fault == faults.STOPS_CHARGING_EARLY else 1
            ):
                self.wants_charge, self.claim = False, None
                while self.deferred:
                    self.reply(self.deferred.pop(0), "agree")
        else:
            self.plan = "queue"

    def _has_the_charger(self, peers: list[str]) -> bool:
        if self.claim is None or (self.claim[2] and self.now >= self.asked_at + RETRY):
            since, _, missing = self.claim or (self.now, "", set(peers))
            self.claim, self.asked_at = (since, self.new_conversation(), missing), self.now
            for peer in sorted(missing):
                self.send(peer, "request", {"type": "Claim", "since": since}, self.claim[1], CLAIM)
        return not self.claim[2]

    def _broadcast(self) -> None:
        """Tells its peers where it is, if it has moved, at most every third step."""
        (x, z), (when, where) = self.body.cell, self.announced
        if self.peers is not None and (x, z) != where and self.now >= when + 3:
            self.announced = (self.now, (x, z))
            for peer in self.peers:
                self.send(peer, "inform", {"type": "Position", "x": x, "z": z})
