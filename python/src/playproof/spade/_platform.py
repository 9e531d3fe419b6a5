"""SPADE itself, with its container and its XMPP client cut off from any server."""

import asyncio
import importlib
import logging
import ssl
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from playproof._game import AdapterError
from playproof.pygame._patches import put


class _NoServer:
    """Stands in for the embedded server, which would listen on every interface."""

    def __init__(self, *_: object, **__: object) -> None:
        self.ready = asyncio.Event()

    async def start(self) -> None:
        self.ready.set()


def import_spade(allow_network: bool) -> Any:
    stand_ins: dict[str, Any] = {
        "pyjabber": SimpleNamespace(__path__=[]),
        "pyjabber.server": SimpleNamespace(Server=_NoServer),
        "pyjabber.server_parameters": SimpleNamespace(Parameters=SimpleNamespace),
    }
    sys.modules.update(stand_ins)
    if not allow_network:
        # Each agent would read all the system's certificates, twice.
        put(ssl.SSLContext, "set_default_verify_paths", lambda _: None)
    try:
        spade = importlib.import_module("spade")
    except ModuleNotFoundError as error:
        raise AdapterError(f"{sys.executable} has no `{error.name}`: pip install spade") from None
    if not spade.__version__.startswith("4."):
        raise AdapterError(f"it takes SPADE 4, and this is {spade.__version__}")
    return spade


def list_agents(spade: Any, on_behaviour: Callable[[Any, Any], None]) -> dict[str, Any]:
    """A dictionary that will hold each agent that is made, by its JID."""
    agents: dict[str, Any] = {}
    set_container = spade.agent.Agent.set_container
    set_agent = spade.behaviour.CyclicBehaviour.set_agent

    def enlist(agent: Any, container: Any) -> None:
        agents[str(agent.jid)] = agent
        set_container(agent, container)

    def assign(behaviour: Any, agent: Any) -> None:
        on_behaviour(agent, behaviour)
        set_agent(behaviour, agent)

    spade.agent.Agent.set_container = enlist
    spade.behaviour.CyclicBehaviour.set_agent = assign
    return agents


def carry_messages(spade: Any, send: Callable[[Any], None]) -> None:
    """Every behaviour sends through the container."""

    async def hand_over(_: object, msg: Any, behaviour: object) -> None:
        send(msg)

    spade.container.Container.send = hand_over


def hear_swallowed(spade: Any, on_failure: Callable[[BaseException], None]) -> None:
    """SPADE logs an exception of a behaviour, a handler or `main`, and carries on."""

    def listen_to(logger: logging.Logger) -> None:
        log, last = logger.error, None

        def hear(*args: Any, **keywords: Any) -> None:
            nonlocal last
            log(*args, **keywords)
            caller, error = sys._getframe(1).f_code.co_name, sys.exc_info()[1]
            # A failed upload or download is reported to its caller.
            if error and error is not last and not caller.endswith("_file"):
                last = error
                on_failure(error)

        vars(logger)["error"] = hear

    listen_to(spade.behaviour.logger)
    listen_to(spade.container.logger)
    spade.xmpp_client.XMPPClient.exception = lambda _, error: on_failure(error)
    remove = spade.agent.Agent.remove_behaviour

    def remove_once(agent: Any, behaviour: Any) -> None:
        # SPADE removes again what the program has removed, and trips over its own feet.
        if sys._getframe(1).f_code.co_name == "_step" and not agent.has_behaviour(behaviour):
            raise asyncio.CancelledError
        remove(agent, behaviour)

    spade.agent.Agent.remove_behaviour = remove_once
