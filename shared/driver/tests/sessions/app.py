"""An application that misbehaves on request. Its arguments are a command whose output becomes a label."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

window = Gtk.Window(title="App")
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
status = Gtk.Label(label=subprocess.check_output(sys.argv[1:], text=True).strip() if sys.argv[1:] else "idle")


def button(name: str, action: Callable[[], object]) -> Gtk.Button:
    widget = Gtk.Button(label=name)
    widget.connect("clicked", lambda _: action())
    return widget


def field(name: str, **properties: object) -> Gtk.Entry:
    widget = Gtk.Entry(**properties)
    widget.get_accessible().set_name(name)
    column.add(widget)
    return widget


def crash() -> None:
    print("out of cheese", file=sys.stderr, flush=True)
    os.kill(os.getpid(), signal.SIGSEGV)


def leak() -> None:
    said = f"hello {password.get_text()}"
    status.set_text(said)
    print(said, file=sys.stderr, flush=True)
    Path.home().joinpath("log.txt").write_text(said)


def popover() -> None:
    Gtk.Popover(relative_to=status, child=Gtk.Label(label="Tip", visible=True)).popup()


def spin() -> None:
    """Keeps the main loop from ever resting."""
    GLib.idle_add(lambda: True)


def open_document() -> None:
    """Leaves a timer that needs the document."""
    documents.append("report")
    GLib.timeout_add(400, lambda: None if documents else crash())


documents: list[str] = []
close_item = Gtk.MenuItem(label="Close Document")
close_item.connect("activate", lambda _: documents.clear())
menu_bar = Gtk.MenuBar()
menu_bar.add(Gtk.MenuItem(label="File", submenu=Gtk.Menu(child=close_item)))
column.add(menu_bar)
field("Name")
field("Town")
field("Serial", text="A1", editable=False)
password = field("Password", visibility=False)
ACTIONS: dict[str, Callable[[], object]] = {
    "Crash": crash,
    "Hang": lambda: time.sleep(600),
    "Quit": Gtk.main_quit,
    "Dead": lambda: None,
    "Slow": lambda: GLib.timeout_add(3000, lambda: Gtk.Dialog(title="Late", transient_for=window).show_all()),
    "Log in": leak,
    "Tip": popover,
    "Spin": spin,
    "Open": open_document,
}
for caption, handler in ACTIONS.items():
    column.add(button(caption, handler))
pin_item = Gtk.MenuItem(label="Pin", visible=True)
pin_item.connect("activate", lambda _: status.set_text("pinned"))
column.add(Gtk.MenuButton(label="More", popup=Gtk.Menu(child=pin_item)))
overlay = Gtk.Overlay(child=button("Under", lambda: status.set_text("under")))
overlay.add_overlay(button("Over", lambda: status.set_text("over")))
column.add(overlay)
column.add(status)
window.add(column)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
Path.home().joinpath("goodbye.txt").write_text("bye")
if farewell := os.environ.get("FAREWELL"):
    Path(farewell).touch()
