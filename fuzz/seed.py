"""Starts each fuzz target's corpus with the project's own examples, manual and fixtures.

It also gives each the words that its parsers look for, which a fuzzer would be slow to guess.
"""

import hashlib
import json
import re
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TRACES = [
    "time,id,p,x\n0,a,true,1\n0.5,b,false,2.5\n1,a,,3\n",
    'Title\n\ntime;id;p;x\n2024-01-01T10:00:00.5+01:00;"a;""b";TRUE;1,5\n',
    '{"t":0,"id":"a\\u00e9","p":true,"x":1,"o":{"k":[1,null]}}\n{"t":1e0,"id":"b","p":false,"x":-2}\n',
]
LOGS = [
    "1|0:00|R|1|saw fire @@\n1|0:00|R|1|believes x=1 #a\n2|0:01|R|1|will do #G~>P\n",
    "3|0:00|R|2|thinks G~>P is not applicable\n",
    "step,agent,type,details,x,goal,plan\n1,a,R,saw fire,1,G,P\n",
    '{"tick":1,"id":"a","percept":"fire","belief":"x","value":2}\n',
    "~{step} {type} {agent}: {details}\n1 R a: saw fire\n",
    "~(?<step>\\d+) (?<agent>\\w+) (?<details>.*)\n1 a believes x=1\n",
]
SCHEMA = b"""{"$defs": {"A": {"type": "object", "required": ["n"], "x-rules": ["n < 9"],
"properties": {"n": {"type": "integer", "minimum": 0, "exclusiveMaximum": 10}, "e": {"enum": [1]},
"s": {"type": "string", "pattern": "^a+$", "maxLength": 3}}, "examples": [{"type": "A", "n": 1}]},
"B": {"allOf": [{"$ref": "#/$defs/A"}], "properties": {"l": {"type": "array", "minItems": 1,
"items": {"$ref": "#/$defs/A"}}}}}}"""
STUDIES = [
    b"id,mental,physical,temporal,performance,effort,frustration\na,5,10,50,100,0,35\n",
    (
        b'{"version": 1, "results": [{"name": "t", "subject": "seed 1", "verdict": "pass", '
        b'"reason": null, "steps": 3, "measures": {"a": 1.5}}]}'
    ),
]
WORDS = [
    "1/2",
    "team:hurt=-20,target=1e2",
    "GET /step?agent=a%20b&step=1 HTTP/1.1\nHost: localhost:80\n\n",
    "  -:  0:Source:nle/src/a.c\n 12*:  2:a;\n",
    "\n Pick up what?\n a - a dart\n (1 of 2)",
    "a ) 2 daggers (for sale, 5 zorkmids)",
]
TALK = """game exec("x")
protocol "fipa-request" (within = 3)
protocol "own" { a: initiator cfp to b; b: participant propose to c; end c; same n }
forbid deadlock(within = 4)
property "p": always (any(m in messages: m.content.n > 1) implies eventually[0, 2] me.n > 0)
test "t" {
  mock "bob" { on request where it.content.n > 0 { reply inform Time(n = it.content.n) after 1 } }
  disturb(drop = 0.1, delay = 0.5, duplicate = 0.5, reorder = 0.5, longest = 2)
  tell cfp json("{}") from "bob" to "ann" in "c2" by "own"
  expect answer = inform, request from "ann" within 5
  do go(1)
  reach("e")
}"""
# The crates whose words each target needs.
PARSERS = {
    "code": "code",
    "journal": "runner/src/journal",
    "language": "lang",
    "level": "lab/src/level",
    "log": "stories/src/log",
    "models": "lang/src/syntax solve/src/model",
    "ontology": "mas/src/ontology",
    "protocol": "protocol/src/wire",
    "recording": "recording protocol/src/wire",
    "stories": "stories",
    "studies": "studies arcade",
    "system": "lang protocol/src/wire",
    "trace": "traces",
    "words": "nethack/src/adapter",
}
NUMBERS = [
    "0",
    "-1",
    "0.5",
    "1e308",
    "1e-320",
    "NaN",
    "inf",
    *(str(2**it - 1) for it in (31, 63, 64)),
]


def files(pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(ROOT.glob(pattern))]


def expanded(recording: bytes) -> bytes:
    """The three sections of a recording, without checksums and compression."""
    sections, rest = [b"", b"", b""], recording[16:]
    while rest:
        kind, length = struct.unpack_from("<BI", rest)
        chunk, rest = rest[17 : 17 + length], rest[17 + length :]
        sections[kind >> 1] += subprocess.check_output(["zstd", "-dc"], input=chunk)
    return b"~~~".join(sections)


def system() -> bytes:
    description = {
        "name": "pair",
        "agents": ["p"],
        "agent_fields": {"n": "int"},
        "kinds": {"k": {}},
        "actions": {"go": [{"name": "far", "type": "int"}]},
        "messaging": {"participants": ["ann", "bob"]},
    }
    message = {"sender": "ann", "receiver": "bob", "performative": "request", "conversation": "c"}
    frame = {
        "agents": {"p": {"fields": {"n": 1}, "entities": [{"id": "e", "kind": "k"}]}},
        "messages": [message | {"protocol": "fipa-request", "content": {"type": "T", "n": 2}}],
    }
    replies = [
        {"id": 1, "protocol": 1, "description": description},
        *[{"id": 2, "frame": frame}] * 8,
    ]
    return "\n".join(
        [TALK + "~~~" + json.dumps(replies[0]), *map(json.dumps, replies[1:])]
    ).encode()


def dictionary(folders: str) -> str:
    source = b"".join(text for it in folders.split() for text in files(f"crates/{it}/**/*.rs"))
    literals = re.findall(rb'"([!#-\[\]-~][ !#-\[\]-~]{0,23})"', source)
    fields = re.findall(rb"(?m)^ +(?:pub )?(\w+): [A-Z(]", source) if "wire" in folders else []
    words = {word.decode() for word in literals + fields} | set(NUMBERS)
    return "".join(f'"{word}"\n' for word in sorted(words))


def seeds() -> Iterator[tuple[str, list[bytes]]]:
    blocks = re.findall(rb"```\w*\n(.*?)```", b"".join(files("docs/*/*.md")), re.DOTALL)
    written = files("examples/**/*.play") + files("examples/**/*.goals") + blocks
    written = [re.sub(rb"(?m)^.*(import|ontology|goals).*", b"", it) for it in written]
    yield "language", written
    yield "models", [it for it in written if re.search(b"machine|actor", it)]
    yield "models", files("crates/playproof/tests/fixtures/model-*.json")
    yield "ontology", [*files("examples/**/*.ttl"), SCHEMA]
    yield "studies", [*files("examples/experience/*.csv"), *files("examples/**/*.txt"), *STUDIES]
    yield "level", files("examples/levels/*.csv")
    yield "trace", [bytes([flags]) + text.encode() for text in TRACES for flags in range(8)]
    phrases = b"~~~" + b"".join(files("examples/**/*.phrases")) + b"~~~@a and not (@b or @c)"
    yield "stories", [feature + phrases for feature in files("examples/**/*.feature")]
    yield "log", [text.encode() for text in LOGS]
    for side in (rb"^< (.*\n)", rb"^> (.*\n)"):
        yield "protocol", [b"".join(re.findall(side, it, re.MULTILINE)) for it in blocks]
    yield "recording", [expanded(it) for it in files("crates/**/fixtures/*.rec")]
    journals = files("crates/playproof/tests/fixtures/shards-v1/shard-1-*")
    yield (
        "journal",
        [it.replace(b'[1,2],"f', b'[1,1],"f').replace(b's":2,', b's":1,') for it in journals],
    )
    yield "system", [system()]
    yield "words", [text.encode() for text in WORDS]
    yield "code", [*files("examples/csharp/*.cs"), b"SF:a\nFN:1,f\nDA:1,1\nend_of_record\n"]


for target, inputs in seeds():
    folder = ROOT / "fuzz/corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    folder.with_suffix(".dict").write_text(dictionary(PARSERS[target]))
    for content in inputs:
        (folder / hashlib.sha256(content).hexdigest()[:16]).write_bytes(content)
