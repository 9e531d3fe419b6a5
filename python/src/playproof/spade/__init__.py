"""Plays a SPADE program as it is, with no XMPP server. docs/how-to/spade.md is its manual.

| Job | Module |
|---|---|
| The protocol | `_game`, `__main__` |
| Virtual time, seeded randomness, no network | `_machine` |
| Running the script, and its console | `_program` |
| SPADE's container, and the exceptions that it swallows | `_platform` |
| Messages, and presence | `_post`, `_server` |
| Agents as entities | `_entities` |
"""
