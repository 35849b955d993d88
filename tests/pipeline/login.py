"""A login form whose button is named by the first argument, and which greets the right password only."""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

secret = Gtk.Entry(visibility=False)
secret.get_accessible().set_name("Key")
greeting = Gtk.Label(label="Locked")
button = Gtk.Button(label=sys.argv[1])
button.connect("clicked", lambda _: greeting.set_text("Welcome" if secret.get_text() == "hunter2" else "Denied"))
box = Gtk.Box()
for widget in secret, button, greeting:
    box.add(widget)
window = Gtk.Window(title="Vault")
window.add(box)
window.show_all()
Gtk.main()
