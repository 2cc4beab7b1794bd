"""The bank, with more tools: some test what a sandbox carries, and some break it."""

import dataclasses
import os
import re
import socket
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sqlalchemy import text

from statewitness import Context, Service
from tests.bank import bank

extras = Service("extras")


@extras.read()
def echo(ctx: Context, value: Any, times: int = 1):
    return [value] * times


@extras.read()
def print_a_lot(ctx: Context):
    print("noise " * 100_000)
    os.write(1, b"\x06\x00\x00\x00\x01\xff\xff\xff\xff")
    return "said"


@extras.read()
def sort_much(ctx: Context):
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)"
    return len(ctx.db.execute(text(f"{numbers} SELECT i, zeroblob(500) FROM n ORDER BY -i")).all())


@extras.read()
def read_stdin(ctx: Context):
    return sys.stdin.read()


@extras.read()
def hang(ctx: Context):
    while True:
        print("still thinking")
        time.sleep(0.05)


@extras.read()
def hang_in_c(ctx: Context):
    re.fullmatch("(a+)+b", "a" * 200)


@extras.read()
def die(ctx: Context):
    sys.exit("my last words")


@extras.read()
def describe_confinement(ctx: Context):
    status = dict(line.split(":\t") for line in Path("/proc/self/status").read_text().splitlines())
    absent = ["faker", "pandas", "docker", "openai", "statewitness_scenarios"]
    return {
        "uid": os.getuid(),
        "capabilities": int(status["CapBnd"], 16),
        "no_new_privileges": status["NoNewPrivs"] == "1",
        "read_only": bool(os.statvfs("/").f_flag & os.ST_RDONLY),
        "interfaces": [name for _, name in socket.if_nameindex()],
        "importable": [name for name in absent if find_spec(name)],
    }


@extras.read()
def spawn(ctx: Context, most: int):
    """How many more processes it could have at once."""
    children = []
    try:
        while len(children) < most:
            children.append(os.posix_spawnp("sleep", ["sleep", "60"], os.environ))
    except BlockingIOError:
        pass
    for child in children:
        os.kill(child, 9)
        os.waitpid(child, 0)
    return len(children)


misbehaving = dataclasses.replace(bank, name="misbehaving", services=[*bank.services, extras])
