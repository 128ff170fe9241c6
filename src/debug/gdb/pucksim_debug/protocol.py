"""The Debug Adapter Protocol's messages, on what were gdb's standard input and output."""
from __future__ import annotations

import codecs
import json
import os
import queue
import signal
import threading
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
# UTF-8 text never has this byte.
MARK = b"\xff"


def start_thread(work: Callable[[], None]) -> None:
    """Starts a thread that blocks all signals, since they must go to gdb's own thread."""
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    threading.Thread(target=work, daemon=True).start()
    signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


class Connection:
    """Whatever gdb or the model prints from now on goes to the editor's console."""

    def __init__(self, on_arrival: Callable[[Json], None]) -> None:
        """`on_arrival` is told of each request at once, on another thread."""
        self.on_arrival = on_arrival
        self.requests: queue.Queue[Json] = queue.Queue()
        self.input, self.output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self.arrival = threading.Lock()
        self.lock = threading.Lock()
        self.sent = 0
        self.printed, printing = os.pipe()
        self.has_caught_up = threading.Semaphore(0)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(printing, 1)
        os.dup2(printing, 2)
        os.close(printing)
        start_thread(self.read_requests)
        start_thread(self.pass_on_printing)

    def read_requests(self) -> None:
        try:
            while True:
                lines = iter(lambda: self.input.readline().strip().lower(), b"")
                headers = {name: value for name, _, value in (line.partition(b":") for line in lines)}
                self.accept(json.loads(self.input.read(int(headers[b"content-length"]))))
        except (KeyError, ValueError, TypeError):  # The editor has gone, or does not speak the protocol.
            self.accept({"seq": 0, "command": "disconnect"})

    def accept(self, request: Json) -> None:
        request = {"seq": request["seq"], "command": request["command"], "arguments": request.get("arguments") or {}}
        with self.arrival:
            self.on_arrival(request)
            self.requests.put(request)

    def pass_on_printing(self) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while printed := os.read(self.printed, 1 << 16):
            if text := decoder.decode(printed.replace(MARK, b"")):
                self.event("output", category="stdout", output=text)
            if MARK in printed:
                self.has_caught_up.release()

    def catch_up(self) -> None:
        """Returns when the editor has been sent all that was printed."""
        os.write(1, MARK)
        self.has_caught_up.acquire()

    def send(self, message: Json) -> None:
        with self.lock:
            self.sent += 1
            text = json.dumps({"seq": self.sent, **message}).encode()
            try:
                self.output.write(b"Content-Length: %d\r\n\r\n%s" % (len(text), text))
                self.output.flush()
            except BrokenPipeError:
                pass  # The end of the input follows.

    def event(self, name: str, **body: Any) -> None:
        self.send({"type": "event", "event": name, "body": body})

    def respond(self, request: Json, body: Json | None = None, problem: str | None = None) -> None:
        self.send({"type": "response", "request_seq": request["seq"], "command": request["command"],
                   "success": problem is None, "body": body or {}, **({"message": problem} if problem else {})})
