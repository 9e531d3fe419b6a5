"""SPADE's messages as the protocol's, and back."""

import contextlib
import copy
import json
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from typing import Any

from playproof._game import AdapterError, Json

_NO_PERFORMATIVE = "message"
_METADATA = "_metadata"
# Playproof takes content over 64 KiB for a flood, and JSON may weigh more than its text.
_LONGEST_BODY = 16 << 10


class Post:
    """The protocol carries only a part of a message, so the whole waits here until it is due."""

    def __init__(
        self, spade: Any, agents: dict[str, Any], performative_key: str, texts: Collection[str]
    ) -> None:
        self._message, self._agents = spade.message.Message, agents
        self._key, self._texts = performative_key, texts
        self._sent: list[tuple[Json, Any]] = []
        # Each of these is by what the protocol shows of a message.
        self._due: defaultdict[str, deque[Any]] = defaultdict(deque)
        self._overdue: defaultdict[str, deque[Any]] = defaultdict(deque)
        self._delivered: dict[str, Any] = {}
        self._last: dict[tuple[str, str, str | None], Any] = {}

    def send(self, message: Any) -> None:
        message, metadata = _copy(message), _metadata_of(message)
        performative = metadata.get(self._key) or _NO_PERFORMATIVE
        shown = {
            "sender": self._name(message.sender),
            "receiver": self._name(message.to),
            "performative": performative.lower().replace("_", "-"),
            "conversation": message.thread or metadata.get("conversation-id"),
            "protocol": metadata.get("protocol"),
        }
        shown = {key: value for key, value in shown.items() if value}
        if "receiver" not in shown:
            raise ValueError("the message has no `to`")
        self._sent.append((shown | {"content": _content(message.body)}, message))

    def has_unreported(self) -> bool:
        return bool(self._sent)

    def take_sent(self) -> list[Json]:
        for likeness, messages in self._due.items():
            if messages:
                self._overdue[likeness] += messages
        self._due.clear()
        sent, self._sent = self._sent, []
        for shown, message in sent:
            self._due[_likeness(shown)].append(message)
            self._last[shown["sender"], shown["receiver"], shown.get("conversation")] = message
        return [shown for shown, _ in sent]

    def deliver(self, shown: Json) -> None:
        likeness, agent = _likeness(shown), self._agents.get(shown["receiver"])
        if waiting := self._due.get(likeness) or self._overdue.get(likeness):
            self._delivered[likeness] = waiting.popleft()
        if likeness in self._delivered:
            message = _copy(self._delivered[likeness])
        elif agent is None:
            names = ", ".join(list(self._agents)[:10]) or "none yet"
            raise AdapterError(
                f"the test writes to `{shown['receiver']}`, but the agents are {names}"
            )
        else:
            message = self._from_test(shown, agent)
        if agent is not None and not agent.loop.is_closed():
            agent.loop.call_soon_threadsafe(agent.dispatch, message)

    def _name(self, jid: Any) -> str:
        """A server finds an agent whatever the resource."""
        if str(jid) in self._agents:
            return str(jid)
        alike = (name for name, it in self._agents.items() if it.jid.bare == jid.bare)
        return next(alike, str(jid))

    def _from_test(self, shown: Json, agent: Any) -> Any:
        content, thread = shown.get("content"), shown.get("conversation")
        metadata: Json = {"conversation-id": thread} if thread else {}
        answered = self._last.get((shown["receiver"], shown["sender"], thread))
        if answered is not None:
            # As `make_reply` does.
            thread, metadata = answered.thread, _metadata_of(answered)
            metadata.pop(self._key, None)
            if "reply-with" in metadata:
                metadata["in-reply-to"] = metadata.pop("reply-with")
        if shown["performative"] != _NO_PERFORMATIVE:
            metadata[self._key] = self._as_the_program_spells(shown["performative"])
        if "protocol" in shown:
            metadata["protocol"] = shown["protocol"]
        if isinstance(content, dict) and isinstance(content.get(_METADATA), dict):
            metadata |= {key: str(value) for key, value in content.pop(_METADATA).items()}
        body = content if content is None or isinstance(content, str) else json.dumps(content)

        def message(more: Json) -> Any:
            made = self._message(shown["receiver"], shown["sender"], body, thread, more | metadata)
            # FIPAMessageParser looks here.
            made.metadata = _metadata_of(made)
            return made

        templates = [it.template for it in agent.behaviours if it.template]
        wanted = [{}, *(_metadata_of(it) for whole in templates for it in _parts(whole))]
        messages = [message({key: it[key] for key in it if key != self._key}) for it in wanted]
        fitting = (it for it in messages if any(whole.match(it) for whole in templates))
        return next(fitting, messages[0])

    def _as_the_program_spells(self, performative: str) -> str:
        joined = performative.replace("-", "_")
        spellings = [performative, joined, performative.upper(), joined.upper()]
        spellings += [it for it in self._texts if it.lower().replace("_", "-") == performative]
        return next((it for it in spellings if it in self._texts), performative)


def _parts(template: Any) -> Iterator[Any]:
    if hasattr(template, "expr1"):
        yield from _parts(template.expr1)
        yield from _parts(template.expr2)
    else:
        yield template


def _metadata_of(message: Any) -> Json:
    """SPADE keeps it under either name, by its version and by who built the message."""
    return {**getattr(message, "metadata", {}), **getattr(message, "_metadata", {})}


def _copy(message: Any) -> Any:
    twin = copy.copy(message)
    for name in ("metadata", "_metadata"):
        if hasattr(twin, name):
            setattr(twin, name, dict(getattr(twin, name)))
    return twin


def _content(body: str | None) -> Any:
    if not body:
        return None
    if len(body) > _LONGEST_BODY:
        return {"type": "LongBody", "length": len(body)}
    if body.lstrip()[:1] in "{[-0123456789":
        with contextlib.suppress(ValueError):
            return json.loads(body, parse_int=_whole, parse_constant=lambda _: None)
    return body


def _whole(digits: str) -> int | str:
    return int(digits) if -(1 << 63) <= int(digits) < 1 << 64 else digits


def _likeness(shown: Json) -> str:
    """The same before and after the way through Playproof, which may respell a number."""

    def number(text: str) -> str:
        return f"{float(text):.12g}"

    keys = ("sender", "receiver", "performative", "conversation", "protocol", "content")
    text = json.dumps([shown.get(key) for key in keys])
    return json.dumps(json.loads(text, parse_float=number, parse_int=number), sort_keys=True)
