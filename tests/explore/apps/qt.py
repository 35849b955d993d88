"""Shows a layout with Qt 6. Usage: qt.py library|EVENTS"""

import sys

from form import Form
from PyQt6 import QtWidgets as Qt
from PyQt6.QtCore import Qt as Flags
from PyQt6.QtGui import QAction

from layout import Item, Window, named


class QtForm(Form):
    def __init__(self, layout: Window, parent: Qt.QWidget | None) -> None:
        super().__init__()
        self.window = Qt.QDialog(parent, modal=layout.modal) if parent else Qt.QWidget()
        self.window.setWindowTitle(layout.title)
        self.window.setAttribute(Flags.WidgetAttribute.WA_DeleteOnClose)
        self.lay_out(self.window, layout.items)
        # A narrower window would fold its menu bar away.
        self.window.setMinimumWidth(200)
        self.window.show()

    def open(self, layout: Window) -> None:
        QtForm(layout, self.window)

    def close(self) -> None:
        self.window.close()

    def lay_out(self, page: Qt.QWidget, items: list[Item]) -> Qt.QWidget:
        box = Qt.QVBoxLayout(page)
        if menus := [item for item in items if item.kind == "Menu"]:
            box.setMenuBar(self.fill(Qt.QMenuBar(), menus))
        if pages := [item for item in items if item.kind == "Tab"]:
            tabs = Qt.QTabWidget()
            for item in pages:
                tabs.addTab(self.lay_out(Qt.QWidget(), item.children), item.name)
            box.addWidget(tabs)
        for item in items:
            if item.kind not in ("Menu", "Tab"):
                widget = self.widget(item)
                widget.setAccessibleName(item.name)
                box.addWidget(widget)
        return page

    def fill(self, menu: Qt.QWidget, items: list[Item]) -> Qt.QWidget:
        for item in items:
            if item.children:
                self.fill(menu.addMenu(item.name), item.children)
            else:
                action = QAction(item.name, menu)
                action.triggered.connect(lambda _, item=item: self.fire(item))
                self.gate(item, action.setEnabled)
                menu.addAction(action)
        return menu

    def widget(self, item: Item) -> Qt.QWidget:
        if item.kind == "Button":
            widget = Qt.QPushButton(item.name)
            widget.clicked.connect(lambda: self.fire(item))
            self.gate(item, widget.setEnabled)
        elif item.kind == "CheckBox":
            widget = Qt.QCheckBox(item.name)
            widget.toggled.connect(lambda checked: self.note(item, "on" if checked else ""))
        elif item.kind == "RadioButton":
            widget = Qt.QRadioButton(item.name)
        elif item.kind == "Field":
            widget = Qt.QLineEdit()
            widget.textChanged.connect(lambda text: self.note(item, text))
        elif item.kind == "Text":
            widget = Qt.QPlainTextEdit()
            widget.setContextMenuPolicy(Flags.ContextMenuPolicy.NoContextMenu)
            widget.textChanged.connect(lambda: self.note(item, widget.toPlainText()))
        elif item.kind == "ComboBox":
            widget = Qt.QComboBox()
            widget.addItems(["Title", "Author"])
        else:
            widget = self.fill(Qt.QListWidget(), item.children)
            widget.addItems(["Emma", "Ulysses"])
            widget.setContextMenuPolicy(Flags.ContextMenuPolicy.ActionsContextMenu)
            widget.itemSelectionChanged.connect(lambda: self.note(item, "selected" * len(widget.selectedItems())))
        return widget


if __name__ == "__main__":
    application = Qt.QApplication(sys.argv)
    main = QtForm(named(sys.argv[1]), None)
    application.exec()
