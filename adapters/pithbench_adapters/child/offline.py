"""Stop Python code in this process from using the network by accident. It is no sandbox."""

import socket
from collections.abc import Callable
from typing import Any, NoReturn

_look_up = socket.getaddrinfo
#: Hosts with their ports, by name and by each address that the name has had.
_allowed: set[tuple[str, int]] = set()


def go_offline() -> None:
    socket.getaddrinfo = _guarded_look_up
    for name in ("gethostbyname", "gethostbyname_ex"):
        setattr(socket, name, _refuse)
    for name in ("connect", "connect_ex", "sendto"):
        setattr(socket.socket, name, _guarded(getattr(socket.socket, name)))


def allow(host: str, port: int) -> None:
    """For the one extractor that works on a server."""
    _allowed.add((host, port))


def _refuse(*arguments: object, **keywords: object) -> NoReturn:
    raise OSError("no network while extracting: run an extractor that needs one as command:")


def _guarded_look_up(host: Any, port: Any, *arguments: Any, **keywords: Any) -> Any:
    if (host, port) not in _allowed:
        _refuse()
    found = _look_up(host, port, *arguments, **keywords)
    _allowed.update((str(address[0]), port) for *_, address in found)
    return found


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(self: socket.socket, *arguments: Any) -> Any:
        may = self.family == socket.AF_UNIX or arguments[-1][:2] in _allowed
        return method(self, *arguments) if may else _refuse()

    return guarded
