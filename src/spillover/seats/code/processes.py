"""Child processes that end with their parent, whatever they are doing and however the parent ends.

`multiprocessing` would import the user's main module again in each, and starts none from a Dask worker.
"""

import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

GRACE_SECONDS = 2.0  # for a child to flush its files and exit

_START = f"import sys; sys.path[:] = sys.argv[3:]; from {__name__} import _run_child; _run_child()"


class Link:
    """Messages to and from another process."""

    def __init__(self, messages: socket.socket) -> None:
        self.messages, self._reader = messages, messages.makefile("rb")

    def send(self, message: object) -> None:
        """If the other process has ended, `receive` says so."""
        data = pickle.dumps(message)
        with suppress(OSError):
            self.messages.sendall(data)

    def receive(self, seconds: float | None = None) -> Any:
        """The next message. An exception that was sent is raised, and so are EOFError and TimeoutError."""
        try:
            self.messages.settimeout(seconds)
            message = pickle.load(self._reader)
            self.messages.settimeout(None)
        except TimeoutError:
            raise
        except (OSError, ValueError, pickle.UnpicklingError):
            raise EOFError from None
        if isinstance(message, Exception):
            raise message
        return message


class Child(Link):
    """Nothing is sent on the lifeline. The child lives until this end is closed, and its own closes as it exits."""

    def __init__(
        self, messages: socket.socket, lifeline: socket.socket, process: subprocess.Popen[bytes] | None = None
    ) -> None:
        super().__init__(messages)
        self._process = process
        self._end = partial(_end, messages, self._reader, lifeline, process)
        self._unless_closed = weakref.finalize(self, self._end, GRACE_SECONDS)

    @property
    def has_ended(self) -> bool:
        return not self._unless_closed.alive or (self._process is not None and self._process.poll() is not None)

    def close(self, grace: float = 0) -> None:
        """End the child, after `grace` seconds if it has not left by then."""
        if self._unless_closed.detach():
            self._end(grace)


def _end(
    messages: socket.socket,
    reader: BinaryIO,
    lifeline: socket.socket,
    process: subprocess.Popen[bytes] | None,
    grace: float,
) -> None:
    with suppress(OSError):
        messages.shutdown(socket.SHUT_RDWR)  # it also wakes a thread that is reading
        lifeline.settimeout(grace)
        lifeline.recv(1)
    for file in messages, reader, lifeline:
        file.close()
    if process:
        process.kill()
        process.wait()


def start_child(function: Callable[["Parent"], None]) -> Child:
    """Call `function` in a new interpreter with this one's search path and variables."""
    (messages, their_messages), (lifeline, their_lifeline) = socket.socketpair(), socket.socketpair()
    with their_messages, their_lifeline:
        passed = [their_messages.fileno(), their_lifeline.fileno()]
        process = subprocess.Popen(
            [sys.executable, "-u", "-c", _START, *map(str, passed), *map(str, sys.path)],
            env={"PYTHONHASHSEED": "0"} | os.environ,  # or the order of a set would differ from run to run
            **_inheriting(passed),
        )
    child = Child(messages, lifeline, process)
    child.send(function)
    return child


def _inheriting(sockets: list[int]) -> dict[str, Any]:
    """In a group of its own, so that Ctrl-C reaches only the parent."""
    if sys.platform == "win32":
        for handle in sockets:
            os.set_handle_inheritable(handle, True)
        handles = subprocess.STARTUPINFO(lpAttributeList={"handle_list": sockets})
        return {"startupinfo": handles, "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"pass_fds": sockets, "start_new_session": True}


def _run_child() -> None:
    messages, lifeline = (socket.socket(fileno=int(number)) for number in sys.argv[1:3])
    del sys.argv[1:]
    parent = Parent(messages, lifeline)
    with suppress(EOFError):
        parent.receive()(parent)


class Parent(Link):
    """Once this exists, the process ends when the lifeline's other end is closed. It must lead a process group."""

    def __init__(self, messages: socket.socket, lifeline: socket.socket) -> None:
        super().__init__(messages)
        messages.set_inheritable(False)
        lifeline.set_inheritable(False)
        if sys.platform == "linux":
            import fcntl

            # The kernel itself sends the signal, so it also ends code that holds the GIL, and what that code started.
            # Both ends of the second pair stay here: when this process exits, the first to close sets off the other.
            for end in lifeline.fileno(), *(own.detach() for own in socket.socketpair()):
                fcntl.fcntl(end, fcntl.F_SETOWN, -os.getpid())
                fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)
            with suppress(BlockingIOError):
                lifeline.recv(1, socket.MSG_DONTWAIT)
                os._exit(1)  # it was closed already
            self.lifeline = lifeline.detach()  # so that it stays open to the very end
        else:
            threading.Thread(target=_exit_when_closed, args=(lifeline,), daemon=True).start()


def _exit_when_closed(lifeline: socket.socket) -> None:
    with suppress(OSError):
        lifeline.recv(1)
    os._exit(1)
