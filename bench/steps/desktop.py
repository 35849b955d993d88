"""A private desktop for the tools that do not start their own, set up as Restring sets up its."""

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

GTK_SETTINGS = "[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\n"
# GTK 4 gives positions within the window, so the other tools can click only in one that lies in the screen's corner.
WINDOWS_IN_THE_CORNER = """<openbox_config xmlns="http://openbox.org/3.4/rc"><applications>
<application class="*"><position force="yes"><x>0</x><y>0</y></position></application>
</applications></openbox_config>"""
TOOLKIT_VARIABLES = {
    "LANG": "C.UTF-8",
    "XDG_SESSION_TYPE": "x11",
    "GSETTINGS_BACKEND": "keyfile",
    "GSK_RENDERER": "cairo",
    "GTK_A11Y": "atspi",
    "GTK_MODULES": "gail:atk-bridge",
    "GTK_USE_PORTAL": "0",
    "GIO_USE_VFS": "local",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
}

Start = Callable[..., "subprocess.Popen[str]"]


def first_line(process: "subprocess.Popen[str]") -> str:
    assert process.stdout
    return process.stdout.readline().strip()


def stop(process: "subprocess.Popen[str]") -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    process.wait()


@contextlib.contextmanager
def private_desktop() -> Iterator[Start]:
    """Yields a function that starts a command on the desktop. All is stopped afterwards."""
    with contextlib.ExitStack() as cleanup:
        home = Path(cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        for toolkit in "gtk-3.0", "gtk-4.0":
            (home / ".config" / toolkit).mkdir(parents=True)
            (home / ".config" / toolkit / "settings.ini").write_text(GTK_SETTINGS)
        folders = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "TMPDIR"], str(home))
        env = {"PATH": os.environ["PATH"], "USER": "tester"} | folders | TOOLKIT_VARIABLES

        def start(*command: str, stderr: int = subprocess.DEVNULL) -> "subprocess.Popen[str]":
            process = subprocess.Popen(
                command, env=env, cwd=home, text=True, start_new_session=True, stdout=subprocess.PIPE, stderr=stderr
            )
            cleanup.callback(stop, process)
            return process

        display = start("Xvfb", "-displayfd", "1", "-screen", "0", "1440x1000x24", "-nolisten", "tcp", "-noreset")
        env["DISPLAY"] = f":{first_line(display)}"
        bus = start("dbus-daemon", "--session", "--nofork", "--print-address", f"--address=unix:path={home}/bus")
        env["DBUS_SESSION_BUS_ADDRESS"] = first_line(bus)
        start("/usr/libexec/at-spi-bus-launcher", "--launch-immediately", "--a11y=1")
        (home / "openbox.xml").write_text(WINDOWS_IN_THE_CORNER)
        first_line(start("openbox", "--sm-disable", "--config-file", "openbox.xml", "--startup", "echo ready"))
        yield start
