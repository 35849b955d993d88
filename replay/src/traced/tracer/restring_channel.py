"""Tells Restring what the script does, one line of JSON at a time, and waits until it has looked at the screen."""

import functools
import itertools
import json
import os
import socket
import sys
import threading
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import Any, TextIO

SUITE = os.environ["RESTRING_SUITE"] + os.sep
Frame = dict[str, Any]

# The step of a feature file that is running, which is the outermost frame of all that it does.
feature_step: list[Frame] = []
_lock = threading.RLock()


@functools.cache
def _stream() -> TextIO:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(None)
    connection.connect(os.environ["RESTRING_SOCKET"])
    return connection.makefile("rw", encoding="utf-8", errors="replace")


def send(event: str, **facts: Any) -> bool:
    """Gives False if the event's node is gone, and Restring has noted nothing."""
    with _lock:
        stream = _stream()
        stream.write(json.dumps({"event": event, **facts}, ensure_ascii=False) + "\n")
        stream.flush()
        if not (answer := stream.readline()):
            # Restring ends a run at its first failure.
            os._exit(1)
        return bool(json.loads(answer))


def _located(frames: Iterable[tuple[FrameType, int, int]]) -> list[Frame]:
    located = list(feature_step[:1])
    for frame, line, instruction in frames:
        code = frame.f_code
        path = os.path.join(SUITE, code.co_filename)
        if path.startswith(SUITE) and not code.co_filename.startswith("<"):
            # Columns came with Python 3.11.
            positions = code.co_positions() if hasattr(code, "co_positions") else ()
            _, end_line, _, end_column = next(itertools.islice(positions, instruction // 2, None), (None,) * 4)
            end = None if end_line is None or end_column is None else (end_line, end_column)
            # A lambda or a comprehension is part of the function that holds it.
            names = getattr(code, "co_qualname", code.co_name).split(".")
            function = ".".join(name for name in names if not name.startswith("<"))
            located.append({"file": os.path.normpath(path), "function": function, "line": line, "end": end})
    return located


def stack() -> list[Frame]:
    """Where the suite's own code is, outermost first."""
    frames = [(frame, line, frame.f_lasti) for frame, line in traceback.walk_stack(sys._getframe())]
    return _located(reversed(frames))


def report(error: BaseException) -> None:
    entries = []
    entry = error.__traceback__
    while entry:
        entries.append((entry.tb_frame, entry.tb_lineno, entry.tb_lasti))
        entry = entry.tb_next
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    kinds = [kind.__name__ for cause in causes for kind in type(cause).__mro__]
    send("raised", kinds=kinds, message=str(error), frames=_located(entries))
