"""On Linux, children that are forks of a process which serves them. Any process of this user can ask for one."""

import gc
import os
import select
import signal
import socket
import struct
from collections.abc import Callable
from contextlib import suppress

from spillover.seats.code.processes import Child, Parent

LONGEST_IDLE = 600  # seconds. On a Dask worker, the parent outlives a run that was killed


def listen_for_forks() -> socket.socket:
    """The address is no file, so a process that is killed leaves none behind."""
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(f"\0spillover-{os.urandom(16).hex()}")
    listener.listen(socket.SOMAXCONN)
    return listener


def fork_from(address: str) -> Child:
    """A fork of the process that serves at the address. If that has ended, so has the child."""
    messages, (lifeline, their_lifeline) = socket.socket(socket.AF_UNIX), socket.socketpair()
    with their_lifeline, suppress(OSError):
        messages.connect(address)
        if _is_this_user(messages):
            socket.send_fds(messages, [b"\0"], [their_lifeline.fileno()])
        else:
            messages.close()
    return Child(messages, lifeline)


def serve_forks(parent: Parent, listener: socket.socket, function: Callable[[Parent], None]) -> None:
    """Call `function` in a new fork for each `fork_from`, until the parent hangs up or nobody asks any more."""
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that forks need no waiting for
    gc.freeze()  # so that the collector does not make a fork copy every page
    events = select.poll()
    for watched in parent.messages, listener:
        events.register(watched, select.POLLIN)
    while [ready for ready, _ in events.poll(1000 * LONGEST_IDLE)] == [listener.fileno()]:
        with listener.accept()[0] as messages:
            if _is_this_user(messages) and not os.fork():
                try:
                    os.setsid()
                    signal.signal(signal.SIGCHLD, before)
                    for inherited in listener.detach(), parent.messages.detach(), parent.lifeline:
                        os.close(inherited)
                    (lifeline,) = socket.recv_fds(messages, 1, 1)[1]
                    function(Parent(messages, socket.socket(fileno=lifeline)))
                    gc.collect()  # flushes the files that it left open
                finally:
                    os._exit(0)


def _is_this_user(peer: socket.socket) -> bool:
    """Messages are pickles, and the address has no permissions of its own."""
    _, user, _ = struct.unpack("iII", peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII")))
    return bool(user == os.geteuid())
