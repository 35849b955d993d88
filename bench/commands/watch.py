"""Runs Restring, and watches what it and the processes below it use."""

import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

INTERVAL = 0.05


@dataclass
class Sample:
    seconds: float
    megabytes: float
    descriptors: int


@dataclass
class Run:
    """Memory and processor time are Restring's own, without the desktops and the application."""

    code: int = 0
    output: str = ""
    seconds: float = 0
    own_seconds: float = 0
    megabytes: float = 0
    samples: list[Sample] = field(default_factory=list)


def read(pid: int, name: str) -> str:
    """A file of a process, or nothing if that has ended."""
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    return ""


def descendants(pid: int) -> list[int]:
    found: list[int] = []
    with contextlib.suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            for child in map(int, read(pid, f"task/{thread}/children").split()):
                found += [child, *descendants(child)]
    return found


def sample(pid: int, run: Run) -> None:
    sizes = {
        line.split(":")[0]: int(line.split()[1]) / 1024 for line in read(pid, "status").splitlines() if "kB" in line
    }
    if "VmRSS" in sizes:
        with contextlib.suppress(OSError):
            run.samples.append(Sample(run.seconds, sizes["VmRSS"], len(os.listdir(f"/proc/{pid}/fd"))))
        run.megabytes = max(run.megabytes, sizes["VmHWM"])
        run.own_seconds = sum(map(int, read(pid, "stat").rsplit(")")[-1].split()[11:13])) / os.sysconf("SC_CLK_TCK")


def restring(*arguments: object, cwd: Path | None = None, tick: Callable[[int, Run], None] | None = None) -> Run:
    """Calls `tick` with Restring's process id, again and again while it runs."""
    words, run, started = [os.environ["RESTRING"], *map(str, arguments)], Run(), time.monotonic()
    with tempfile.TemporaryFile("w+") as log:
        with subprocess.Popen(words, cwd=cwd, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as process:
            while process.poll() is None:
                sample(process.pid, run)
                if tick:
                    tick(process.pid, run)
                # A short command is looked at often, so that its peak is not missed.
                time.sleep(min(INTERVAL, 0.001 + run.seconds / 20))
                run.seconds = time.monotonic() - started
        log.seek(0)
        run.code, run.output = process.returncode, log.read()
    return run
