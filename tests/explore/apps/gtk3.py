"""Shows a layout with GTK 3. Usage: gtk3.py library|EVENTS"""

import sys

import gi
from form import Form

from layout import Item, Window, named

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk


class GtkForm(Form):
    def __init__(self, layout: Window, parent: Gtk.Window | None) -> None:
        super().__init__()
        if parent:
            self.window = Gtk.Dialog(title=layout.title, transient_for=parent, modal=layout.modal)
            self.window.connect("response", lambda *_: self.close())
            self.window.get_content_area().add(self.page(layout.items))
        else:
            self.window = Gtk.Window(title=layout.title, default_width=400, child=self.page(layout.items))
            self.window.connect("destroy", Gtk.main_quit)
        self.window.show_all()

    def open(self, layout: Window) -> None:
        GtkForm(layout, self.window)

    def close(self) -> None:
        self.window.destroy()

    def page(self, items: list[Item]) -> Gtk.Box:
        box, bar, tabs = Gtk.Box(orientation=Gtk.Orientation.VERTICAL), Gtk.MenuBar(), Gtk.Notebook()
        group = None
        for item in items:
            if item.kind == "Menu":
                holder = bar
                bar.append(self.menu_item(item))
            elif item.kind == "Tab":
                holder = tabs
                tabs.append_page(self.page(item.children), Gtk.Label(label=item.name))
            elif item.kind == "RadioButton":
                holder = group = Gtk.RadioButton(label=item.name, group=group)
            else:
                holder = self.widget(item)
                holder.get_accessible().set_name(item.name)
            if not holder.get_parent():
                box.add(holder)
        return box

    def menu(self, items: list[Item]) -> Gtk.Menu:
        menu = Gtk.Menu()
        for item in items:
            menu.append(self.menu_item(item))
        menu.show_all()
        return menu

    def menu_item(self, item: Item) -> Gtk.MenuItem:
        if item.children:
            return Gtk.MenuItem(label=item.name, submenu=self.menu(item.children))
        widget = Gtk.MenuItem(label=item.name)
        widget.connect("activate", lambda _: self.fire(item))
        self.gate(item, widget.set_sensitive)
        return widget

    def widget(self, item: Item) -> Gtk.Widget:
        if item.kind == "Button":
            widget = Gtk.Button(label=item.name)
            widget.connect("clicked", lambda _: self.fire(item))
            self.gate(item, widget.set_sensitive)
        elif item.kind == "CheckBox":
            widget = Gtk.CheckButton(label=item.name)
            widget.connect("toggled", lambda box: self.note(item, "on" if box.get_active() else ""))
        elif item.kind == "Field":
            widget = Gtk.Entry()
            widget.connect("changed", lambda field: self.note(item, field.get_text()))
        elif item.kind == "Text":
            widget = Gtk.TextView(height_request=80)
            widget.get_buffer().connect("changed", lambda text: self.note(item, text.props.text))
        elif item.kind == "ComboBox":
            widget = Gtk.ComboBoxText()
            for choice in "Title", "Author":
                widget.append_text(choice)
            widget.set_active(0)
        else:
            widget = self.table(item)
        return widget

    def table(self, item: Item) -> Gtk.TreeView:
        def offer_menu(_table: Gtk.TreeView, event: Gdk.EventButton) -> None:
            if event.button == Gdk.BUTTON_SECONDARY:
                menu.popup_at_pointer(event)

        rows, menu = Gtk.ListStore(str), self.menu(item.children)
        for title in "Emma", "Ulysses":
            rows.append([title])
        table = Gtk.TreeView(model=rows, enable_search=False, headers_visible=False, can_focus=False)
        table.append_column(Gtk.TreeViewColumn("Title", Gtk.CellRendererText(), text=0))
        table.get_selection().connect("changed", lambda s: self.note(item, "selected" * s.count_selected_rows()))
        table.connect("button-press-event", offer_menu)
        return table


if __name__ == "__main__":
    GtkForm(named(sys.argv[1]), None)
    Gtk.main()
