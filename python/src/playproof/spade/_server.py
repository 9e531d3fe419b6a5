"""An XMPP server's work besides messages: sessions, rosters and presence, as in RFC 6121."""

import copy
from collections import defaultdict
from collections.abc import Callable
from typing import Any

_SUBSCRIPTIONS = {
    (False, False): "none",
    (True, False): "to",
    (False, True): "from",
    (True, True): "both",
}


class Server:
    """Agents keep their real clients, whose stanzas come here in place of a socket."""

    def __init__(
        self, spade: Any, send: Callable[[Any], None], give_up: Callable[[str], None]
    ) -> None:
        self._spade, self._send, self._give_up = spade, send, give_up
        self._clients: dict[str, Any] = {}
        self._presence: dict[str, Any] = {}
        self._rosters: defaultdict[str, dict[str, None]] = defaultdict(dict)
        # Each of these is a pair: who follows, or asks to follow, whom.
        self._follows: dict[tuple[str, str], None] = {}
        self._asks: dict[tuple[str, str], Any] = {}
        kind = spade.xmpp_client.XMPPClient
        kind.connect = lambda client, *_, **__: self._connect(client)
        kind.send = lambda client, stanza, *_, **__: self._take(client, stanza)
        kind.send_raw = lambda *_: None
        disconnect = kind.disconnect

        def leave(client: Any, *args: Any, **keywords: Any) -> Any:
            self._leave(client)
            return disconnect(client, *args, **keywords)

        kind.disconnect = leave

    def _connect(self, client: Any) -> None:
        client.boundjid.resource = client.boundjid.resource or "playproof"
        self._clients[client.boundjid.bare] = client
        client.session_bind_event.set()
        client.loop.call_soon(client.event, "session_bind", client.boundjid)
        client.loop.call_soon(client.event, "session_start")

    def _is_connected(self, client: Any) -> bool:
        return self._clients.get(client.boundjid.bare) is client

    def _leave(self, client: Any) -> None:
        name = client.boundjid.bare
        if self._is_connected(client):
            if name in self._presence:
                client.send_presence(ptype="unavailable")
            del self._clients[name]

    def _pass(self, stanza: Any, receiver: str) -> None:
        if client := self._clients.get(receiver):
            xml = copy.deepcopy(stanza.xml)
            xml.set("to", receiver)
            client.loop.call_soon(client._spawn_event, xml)

    def _take(self, client: Any, stanza: Any) -> None:
        name = client.boundjid.bare
        if isinstance(stanza, str) or not self._is_connected(client):
            return
        stanza = copy.copy(stanza)
        stanza["from"] = client.boundjid
        if stanza.name == "message":
            stanza["from"] = name
            self._send(self._spade.message.Message.from_node(stanza))
        elif stanza.name == "iq":
            self._answer(client, stanza)
        elif stanza["type"] in ("subscribe", "subscribed", "unsubscribe", "unsubscribed"):
            stanza["from"] = name
            self._subscribe(stanza, name, stanza["to"].bare)
        elif stanza["to"].bare:
            self._pass(stanza, stanza["to"].bare)
        else:
            self._broadcast(stanza, name)

    def _answer(self, client: Any, query: Any) -> None:
        name, receiver = client.boundjid.bare, query["to"].bare
        if receiver in self._clients and receiver != name:
            self._pass(query, receiver)
        elif query["type"] in ("get", "set"):
            answer = client.Iq(stype="result", sid=query["id"], sfrom=query["to"])
            service = query["query"] or "".join(it.tag for it in query.xml)
            if service == "jabber:iq:roster" and query["type"] == "get":
                self._list(answer, name, list(self._rosters[name]))
            elif "urn:xmpp:ping" not in service:
                self._give_up(f"{name} needs `{service}` of an XMPP server, and there is none")
            self._pass(answer, name)

    def _list(self, stanza: Any, name: str, contacts: list[str]) -> None:
        def item(other: str) -> dict[str, str]:
            ways = (name, other) in self._follows, (other, name) in self._follows
            asks = {"ask": "subscribe"} if (name, other) in self._asks else {}
            return {"subscription": _SUBSCRIPTIONS[ways]} | asks

        stanza["roster"]["items"] = {other: item(other) for other in contacts}

    def _push(self, name: str, contact: str) -> None:
        self._rosters[name][contact] = None
        if client := self._clients.get(name):
            push = client.Iq(stype="set", sid=client.new_id())
            self._list(push, name, [contact])
            self._pass(push, name)

    def _broadcast(self, presence: Any, name: str) -> None:
        was_there = self._presence.pop(name, None) is not None
        for follower in [name, *(who for who, whom in self._follows if whom == name)]:
            self._pass(presence, follower)
        if presence["type"] != "unavailable":
            self._presence[name] = presence
            if not was_there:
                followed = [whom for who, whom in self._follows if who == name]
                missed = [self._presence[it] for it in followed if it in self._presence]
                for stanza in missed + [it for pair, it in self._asks.items() if pair[1] == name]:
                    self._pass(stanza, name)

    def _subscribe(self, stanza: Any, name: str, other: str) -> None:
        act = stanza["type"]
        pair = follower, followed = (other, name) if act.endswith("ed") else (name, other)
        is_asked, follows = pair in self._asks, pair in self._follows
        if act == "subscribe" and not follows:
            self._asks[pair] = stanza
            self._push(name, other)
            if other in self._presence and not is_asked:
                self._pass(stanza, other)
        elif act != "subscribe" and (is_asked or (follows and act != "subscribed")):
            self._asks.pop(pair, None)
            self._follows.pop(pair, None)
            if act == "subscribed":
                self._follows[pair] = None
            self._pass(stanza, other)
            self._push(name, other)
            self._push(other, name)
            if (presence := self._presence.get(followed)) is not None:
                presence = copy.copy(presence)
                if act != "subscribed":
                    presence["type"] = "unavailable"
                if act == "subscribed" or follows:
                    self._pass(presence, follower)
