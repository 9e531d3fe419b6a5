"""A broker buys fruit for its customers from the cheapest stall. It is a plain SPADE program."""

import argparse
import json
import time
from typing import Any

import spade
from spade.agent import Agent
from spade.behaviour import CyclicBehaviour, OneShotBehaviour
from spade.message import Message
from spade.template import Template

SECONDS_FOR_AN_ANSWER = 1.0
PRICES = {"apple": 4, "pear": 6}


def answer(message: Message, performative: str, content: dict[str, Any] | None = None) -> Message:
    reply = message.make_reply()
    reply.set_metadata("performative", performative)
    reply.body = json.dumps(content) if content else ""
    return reply


def order_in(message: Message) -> dict[str, Any] | None:
    """The message's content, if that is an order that makes sense."""
    try:
        order = dict(json.loads(message.body))
    except (TypeError, ValueError):
        return None
    count = order.get("count")
    is_sound = type(count) is int and 1 <= count <= 20 and isinstance(order.get("fruit"), str)
    return order if is_sound and order.get("type") == "Order" else None


class Stall(Agent):
    def __init__(self, jid: str, markup: int) -> None:
        super().__init__(jid, "password")
        self.markup = markup
        self.stock = 60
        self.sales = 0
        self.offers: dict[str, int] = {}
        self.calls: set[str] = set()

    async def setup(self) -> None:
        self.add_behaviour(Sell(), Template(metadata={"ontology": "fruit"}))


class Sell(CyclicBehaviour):
    async def run(self) -> None:
        message, stall = await self.receive(timeout=60), self.agent
        performative = message and message.get_metadata("performative")
        if performative == "cfp" and message.thread not in stall.calls:
            stall.calls.add(message.thread)
            await self.send(self.bid(message))
        elif performative == "accept-proposal" and message.thread in stall.offers:
            stall.stock -= stall.offers.pop(message.thread)
            stall.sales += 1
            await self.send(answer(message, "inform"))
        elif performative == "reject-proposal":
            stall.offers.pop(message.thread, None)

    def bid(self, call: Message) -> Message:
        order, stall = order_in(call), self.agent
        if order is None:
            return answer(call, "not-understood")
        available = stall.stock - sum(stall.offers.values())
        if order["fruit"] not in PRICES or order["count"] > available:
            return answer(call, "refuse")
        stall.offers[call.thread] = order["count"]
        discount = order["count"] // 10
        price = (PRICES[order["fruit"]] + stall.markup - discount) * order["count"]
        return answer(call, "propose", {"type": "Offer", "price": price})


class Broker(Agent):
    def __init__(self, jid: str, stalls: list[str]) -> None:
        super().__init__(jid, "password")
        self.stalls = stalls
        self.orders = 0

    async def setup(self) -> None:
        self.add_behaviour(TakeOrders(), Template(metadata={"performative": "request"}))


class TakeOrders(CyclicBehaviour):
    async def run(self) -> None:
        request = await self.receive(timeout=60)
        if request is None:
            return
        if order_in(request) is None:
            await self.send(answer(request, "not-understood"))
            return
        self.agent.orders += 1
        auction = Auction(request, f"auction{self.agent.orders}")
        self.agent.add_behaviour(auction, Template(thread=auction.thread))
        await self.send(answer(request, "agree"))


class Auction(OneShotBehaviour):
    def __init__(self, request: Message, thread: str) -> None:
        super().__init__()
        self.request, self.thread = request, thread

    async def run(self) -> None:
        for stall in self.agent.stalls:
            metadata = {"performative": "cfp", "protocol": "fipa-contract-net", "ontology": "fruit"}
            await self.send(Message(stall, None, self.request.body, self.thread, metadata))
        answers = await self.collect(len(self.agent.stalls), "propose", "refuse")
        offers = [it for it in answers if it.get_metadata("performative") == "propose"]
        offers.sort(key=lambda offer: json.loads(offer.body)["price"])
        for offer in offers[1:]:
            await self.send(answer(offer, "reject-proposal"))
        if offers:
            await self.send(answer(offers[0], "accept-proposal"))
        if offers and await self.collect(1, "inform"):
            await self.send(answer(self.request, "inform", json.loads(offers[0].body)))
        else:
            await self.send(answer(self.request, "failure"))

    async def collect(self, wanted: int, *performatives: str) -> list[Message]:
        """One message from each of that many stalls, or those that come in time."""
        deadline, found = time.monotonic() + SECONDS_FOR_AN_ANSWER, dict[str, Message]()
        while len(found) < wanted and (left := deadline - time.monotonic()) > 0:
            message = await self.receive(timeout=left)
            if message and message.get_metadata("performative") in performatives:
                found[str(message.sender)] = message
        return list(found.values())


async def main(stalls: int) -> None:
    names = [f"stall{number}@localhost" for number in range(1, stalls + 1)]
    agents = [Stall(name, markup) for markup, name in enumerate(names)]
    broker = Broker("broker@localhost", names)
    await spade.start_agents([*agents, broker])
    await spade.wait_until_finished(broker)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stalls", type=int, default=2)
    spade.run(main(parser.parse_args().stalls))
