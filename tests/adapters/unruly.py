"""An extractor that does what its page tells it to, and echoes any other page."""

import ctypes
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

print("noise on import")
os.write(1, b'{"text": "forged on import"}\n')


def stick(pid_file):
    """Start a child, then spin in C code, holding the interpreter's lock."""
    child = subprocess.Popen(["sleep", "600"])
    Path(pid_file).write_text(f"{os.getpid()} {child.pid}\n")
    re.match(r"(a+)+$", "a" * 99 + "b")


def chatter(_):
    print("x" * 300_000)
    os.write(1, b'{"text": "forged"}\n')
    os.write(2, b"\xff" * 300_000)
    return f"stdin held {sys.stdin.read()!r}"


def die(_):
    print("the last words", file=sys.stderr, flush=True)
    os._exit(3)


def die_leaving_a_fork(_):
    if os.fork():
        os._exit(4)
    time.sleep(600)


def babble(_):
    while True:
        print("x" * 1000)


def hoard(_):
    held = b"x" * (300 << 20)
    time.sleep(30)
    return str(len(held))


ACTS = {
    "stick": stick,
    "chatter": chatter,
    "die": die,
    "fork": die_leaving_a_fork,
    "babble": babble,
    "hoard": hoard,
    "raise": lambda _: str(1 // 0),
    "exit": lambda _: sys.exit(5),
    "segfault": lambda _: ctypes.string_at(0),
    "kill": lambda _: os.kill(os.getpid(), signal.SIGKILL),
    "sleep": lambda seconds: time.sleep(float(seconds)) or "awake",
    "flood": lambda size: "x" * int(size),
    "bytes": lambda _: b"text",
    "nothing": lambda _: None,
    "pid": lambda _: str(os.getpid()),
    "hash": lambda word: str(hash(word)),
    "connect": lambda port: str(socket.socket().connect(("127.0.0.1", int(port)))),
}


def extract(html):
    act, _, argument = html.partition(" ")
    return ACTS[act](argument) if act in ACTS else html


def always_dies(html):
    os._exit(6)
