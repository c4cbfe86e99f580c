"""Stop Python code in this process from using the network by accident. It is no sandbox."""

import socket
from collections.abc import Callable
from typing import Any, NoReturn


def go_offline() -> None:
    for name in ("getaddrinfo", "gethostbyname", "gethostbyname_ex"):
        setattr(socket, name, _refuse)
    for name in ("connect", "connect_ex", "sendto"):
        setattr(socket.socket, name, _between_processes_only(getattr(socket.socket, name)))


def _refuse(*arguments: object, **keywords: object) -> NoReturn:
    raise OSError("no network while extracting: run an extractor that needs one as command:")


def _between_processes_only(method: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(self: socket.socket, *arguments: object) -> Any:
        return method(self, *arguments) if self.family == socket.AF_UNIX else _refuse()

    return guarded
