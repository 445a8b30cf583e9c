"""Runs Sail so that only the program that started it can reach it.

Sail has no authentication, and listens only on TCP, where any user of the machine can connect. So
this script connects to Sail itself, closes Sail's port, and passes the connections to the program
through standard input, which is a Unix socket. The argument is a private folder.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import resource
import socket
import stat
import sys
import threading
import time
from collections.abc import Iterator
from typing import NoReturn

# The program uses one connection at a time. The rest are spares, since Sail drops the one in use if
# the program is paused for a minute.
CONNECTIONS: int = 64

Address = tuple[str, int]


def fail(reason: str) -> NoReturn:
    print(reason, flush=True)
    os._exit(1)


def make_room_for_connections() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # Linux also counts descriptors in transit against this limit: those sent to any of this user's
    # programs and not yet received.
    with contextlib.suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10240)), hard))


def unreachable_listener(folder: str) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX)
    here = os.open(".", os.O_RDONLY)
    # Bind by a relative name, since the full path may be too long for a socket's address.
    os.chdir(folder)
    listener.bind("closed")
    os.unlink("closed")
    os.fchdir(here)
    os.close(here)
    listener.listen()
    listener.setblocking(False)
    return listener


def sockets_at(address: Address) -> Iterator[tuple[int, Address | None]]:
    """The descriptor and the peer of each of Sail's sockets. The listener has no peer."""
    for descriptor in map(int, os.listdir("/dev/fd")):
        try:
            # Skip other kinds of file first. On those, `fromfd` fails and leaks a descriptor.
            if not stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                continue
            with socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as found:
                if found.getsockname() != address:
                    continue
                peer = None
                with contextlib.suppress(OSError):
                    peer = found.getpeername()
        except OSError:
            continue
        yield descriptor, peer


def connect_and_close_port(address: Address, stand_in: socket.socket) -> list[socket.socket]:
    connections = [socket.create_connection(address) for _ in range(CONNECTIONS)]
    ours = {connection.getsockname() for connection in connections}
    while not ours <= {peer for _, peer in sockets_at(address)}:
        time.sleep(0.001)
    listener = min(descriptor for descriptor, peer in sockets_at(address) if peer is None)
    # Close the port by replacing its descriptor. Sail keeps using that number, so it must still
    # refer to a listener.
    os.dup2(stand_in.fileno(), listener, inheritable=False)
    if any(peer not in ours for _, peer in sockets_at(address)):
        fail("another process connected to Sail while it started")
    return connections


def main() -> None:
    make_room_for_connections()
    stand_in = unreachable_listener(sys.argv[1])
    server = importlib.import_module("pysail.spark").SparkConnectServer("127.0.0.1", 0)
    server.start()
    connections = connect_and_close_port(server.listening_address, stand_in)
    with socket.socket(fileno=0) as program:
        for connection in connections:
            socket.send_fds(program, [b"c"], [connection.fileno()])
    os.open(os.devnull, os.O_RDONLY)  # Refills descriptor 0, which was just closed.
    print("Spark Connect server started at: {}:{}".format(*server.listening_address), flush=True)
    threading.Event().wait()


main()
