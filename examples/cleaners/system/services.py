"""The agents that don't move: the directory, and the dispatcher who auctions jobs."""

import faults
from room import Room
from talk import CONTRACT_NET, Agent, Json, understood

# In steps: the wait for bids, the pause after an auction without a winner, and the time for a job.
BIDDING = 6
PAUSE = 3
JOB_TIME = 60


class Directory(Agent):
    """Tells a robot who the others are."""

    def __init__(self, outbox: list[Json], robots: list[str]) -> None:
        super().__init__("directory", outbox)
        self.robots = robots

    def hear(self, message: Json) -> None:
        if message["performative"] != "request":
            return
        if understood(message, "ListPeers") is None:
            self.reply(message, "not-understood")
        else:
            others = [name for name in self.robots if name != message["sender"]]
            self.reply(message, "inform", {"type": "Peers", "names": others})


class Dispatcher(Agent):
    """Sees all waste through its cameras, and gives each piece to the lowest bidder."""

    def __init__(self, outbox: list[Json], robots: list[str], room: Room, fault: int) -> None:
        super().__init__("dispatcher", outbox)
        self.robots, self.room, self.fault = robots, room, fault
        # The job of each awarded conversation, and when it is given up.
        self.awarded: dict[str, tuple[int, int]] = {}
        self.awards = 0
        self.auction = ""
        self.task: Json = {}
        self.bids: list[Json] = []
        self.answers = 0
        self.due = 0

    def open_jobs(self) -> list[int]:
        taken = [job for job, _ in self.awarded.values()]
        return [job for job in self.room.waste if job not in taken]

    def hear(self, message: Json) -> None:
        act, conversation = message["performative"], message.get("conversation")
        is_current = conversation == self.auction
        if act in ("inform", "failure"):
            self.awarded.pop(conversation or "", None)
        elif act == "propose" and understood(message, "Bid") is None:
            self.reply(message, "not-understood")
        elif act == "propose" and is_current:
            self.bids.append(message)
        elif act == "propose":
            self.reply(message, "reject-proposal")
        self.answers += is_current

    def act(self) -> None:
        self.awarded = {key: it for key, it in self.awarded.items() if self.now < it[1]}
        if self.auction and (self.answers >= len(self.robots) or self.now >= self.due):
            self._award()
        elif not self.auction and self.now >= self.due and (jobs := self.open_jobs()):
            self._announce(jobs[0])

    def _announce(self, job: int) -> None:
        (x, z), grams = self.room.waste[job]
        self.task = {"type": "Collect", "job": job, "x": x, "z": z, "grams": grams}
        self.auction, self.due = self.new_conversation(), self.now + BIDDING
        self.bids, self.answers = [], 0
        for robot in self.robots:
            self.send(robot, "cfp", self.task, self.auction, CONTRACT_NET)

    def _award(self) -> None:
        bids = sorted(self.bids, key=lambda bid: (bid["content"]["cost"], bid["sender"]))
        is_tie = len(bids) > 1 and bids[0]["content"]["cost"] == bids[1]["content"]["cost"]
        self.due = self.now + PAUSE
        if bids and not (is_tie and self.fault == faults.REJECTS_EQUAL_BIDS):
            self.reply(bids.pop(0), "accept-proposal", self.task)
            self.awarded[self.auction] = (self.task["job"], self.now + JOB_TIME)
            self.awards += 1
            self.due = self.now
        for bid in bids:
            self.reply(bid, "reject-proposal")
        self.auction = ""
