"""PMS, a small project manager in two versions. Usage: pms.py 1|2

Version 2 renames the Character field to Role, and asks before it removes a member.
"""

import re
import sys
from collections.abc import Callable

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

SAMPLE_MEMBERS = [
    ("Ada Byron", "Architect", "ada@example.org"),
    ("Bruno Costa", "Developer", "bruno@example.org"),
    ("Chen Wei", "Tester", "chen@example.org"),
    ("Dara Okafor", "Manager", "dara@example.org"),
]
ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


def add_field(grid: Gtk.Grid, row: int, caption: str) -> Gtk.Entry:
    entry = Gtk.Entry(hexpand=True, width_chars=28)
    grid.attach(Gtk.Label(label=caption, xalign=0, mnemonic_widget=entry), 0, row, 1, 1)
    grid.attach(entry, 1, row, 1, 1)
    return entry


class Prompt(Gtk.Dialog):
    """A modal dialog with Cancel and one other button."""

    def __init__(self, parent: Gtk.Window, title: str, accept: str, on_accept: Callable[[], None]) -> None:
        super().__init__(title=title, transient_for=parent, modal=True)
        self.add_button("Cancel", Gtk.ResponseType.CANCEL)
        self.accept = self.add_button(accept, Gtk.ResponseType.OK)
        self.grid = Gtk.Grid(row_spacing=6, column_spacing=12, margin=12)
        self.get_content_area().add(self.grid)
        self.on_accept = on_accept

    def do_response(self, response: int) -> None:
        if response == Gtk.ResponseType.OK:
            self.on_accept()
        self.destroy()


class ProjectManager(Gtk.Window):
    def __init__(self, version: int) -> None:
        super().__init__(title="PMS", default_width=560, default_height=360)
        self.version = version
        self.role_caption = "Character" if version == 1 else "Role"
        self.members = Gtk.ListStore(str, str, str)
        self.project = self.build_project()
        page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
        page.add(self.build_menu_bar())
        page.add(self.project)
        self.add(page)
        self.connect("destroy", Gtk.main_quit)
        page.show_all()
        self.project.hide()

    def build_menu_bar(self) -> Gtk.MenuBar:
        menu = Gtk.Menu()
        for name, action in ("Create Project", self.create_project), ("Open Project", self.open_project):
            item = Gtk.MenuItem(label=name)
            item.connect("activate", action)
            menu.append(item)
        bar = Gtk.MenuBar()
        bar.append(Gtk.MenuItem(label="File", submenu=menu))
        return bar

    def build_project(self) -> Gtk.Grid:
        grid = Gtk.Grid(row_spacing=6, column_spacing=12, margin=12)
        self.project_name = add_field(grid, 0, "Name")

        table = Gtk.TreeView(model=self.members, enable_search=False, expand=True)
        table.get_accessible().set_name("Project Members")
        for column, heading in enumerate(("Name", self.role_caption, "E-mail")):
            table.append_column(Gtk.TreeViewColumn(heading, Gtk.CellRendererText(), text=column))
        self.selection = table.get_selection()
        grid.attach(Gtk.Frame(child=table), 0, 1, 2, 1)

        add, remove = Gtk.Button(label="Add Member"), Gtk.Button(label="Remove Member", sensitive=False)
        add.connect("clicked", self.add_member)
        remove.connect("clicked", self.remove_member)
        self.selection.connect("changed", lambda rows: remove.set_sensitive(rows.count_selected_rows() > 0))
        buttons = Gtk.Box(spacing=6, halign=Gtk.Align.END)
        buttons.add(add)
        buttons.add(remove)
        grid.attach(buttons, 0, 2, 2, 1)
        return grid

    def show_project(self, name: str, members: list[tuple[str, str, str]]) -> None:
        self.project_name.set_text(name)
        self.members.clear()
        for member in members:
            self.members.append(member)
        self.project.show()

    def create_project(self, _item: Gtk.MenuItem) -> None:
        dialog = Prompt(self, "Create Project", "Finish Project", lambda: self.show_project(title.get_text(), []))
        title = add_field(dialog.grid, 0, "Title")
        add_field(dialog.grid, 1, "Description")
        dialog.show_all()

    def open_project(self, _item: Gtk.MenuItem) -> None:
        self.show_project("Apollo", SAMPLE_MEMBERS)

    def add_member(self, _button: Gtk.Button) -> None:
        def finish() -> None:
            self.members.append([field.get_text() for field in fields])

        def validate(_field: Gtk.Entry) -> None:
            name, _, address = (field.get_text() for field in fields)
            dialog.accept.set_sensitive(bool(name.strip() and ADDRESS.fullmatch(address)))

        dialog = Prompt(self, "Add Member", "Finish Member", finish)
        captions = "Name", self.role_caption, "E-mail"
        fields = [add_field(dialog.grid, row, caption) for row, caption in enumerate(captions)]
        for field in fields:
            field.connect("changed", validate)
        dialog.accept.set_sensitive(False)
        dialog.show_all()

    def remove_member(self, _button: Gtk.Button) -> None:
        _, row = self.selection.get_selected()

        def remove() -> None:
            self.members.remove(row)
            self.selection.unselect_all()

        if self.version == 1:
            remove()
            return
        dialog = Prompt(self, "Remove Member?", "Yes", remove)
        dialog.grid.add(Gtk.Label(label=f"Remove {self.members[row][0]} from this project?"))
        dialog.show_all()


if __name__ == "__main__":
    if sys.argv[1:] not in (["1"], ["2"]):
        sys.exit(__doc__)
    GLib.set_prgname("pms")
    ProjectManager(int(sys.argv[1])).show()
    Gtk.main()
