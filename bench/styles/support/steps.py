"""Steps with the sentences of qecore's, which itself needs a whole GNOME session."""

import re
from typing import Any

from behave import step, use_step_matcher
from dogtail import rawinput
from dogtail.tree import root
from dogtail.utils import doDelay
from helpers import chosen, eventually, home_file, nth

use_step_matcher("re")
WIDGET = r'"(?P<name>[^"]*)" "(?P<role>[^"]*)"(?: number (?P<number>\d+))?(?: below "(?P<group>[^"]*)")?'


def is_named(node: Any, name: str) -> bool:
    texts = [node.name, node.description, getattr(node.labeler, "name", "")]
    return any(re.fullmatch(name[2:], text) if name.startswith("r:") else text.strip() == name for text in texts)


def front() -> Any:
    windows = [window for application in root.applications() for window in application.children if window.showing]
    return [window for window in windows if window.roleName not in ("window", "tool tip")][-1]


def find(name: str, role: str, number: str | None, group: str | None, *, must_show: bool = True, **how: Any) -> Any:
    parent = root if role in ("frame", "dialog", "alert", "file chooser") else front()
    if group:
        parent = parent.findChild(lambda node: node.roleName != "label" and is_named(node, group) and node.showing)
    if number:
        return nth(parent, role, int(number))
    return parent.findChild(
        lambda node: node.roleName == role and is_named(node, name) and (node.showing or not must_show), **how
    )


@step(f"Left click {WIDGET}")
def click(_context: Any, **widget: Any) -> None:
    # A file chooser rebuilds its side bar at odd moments.
    x, y, width, height = find(**widget).extents or find(**widget).extents
    rawinput.click(x + width // 2, y + height // 2)


@step(f"Focus {WIDGET}")
def focus(_context: Any, **widget: Any) -> None:
    find(**widget).grabFocus()


@step(f'Fill {WIDGET} with "(?P<text>.*)"')
def fill(_context: Any, text: str, **widget: Any) -> None:
    field = find(**widget)
    if field.roleName == "spin button":
        field.value = float(text)
    else:
        field.text = text
    doDelay()


@step('Type text: "(?P<text>.*)"')
def type_text(_context: Any, text: str) -> None:
    rawinput.typeText(text)


@step('(?:Key combo|Press key): "(?P<combo>.*)"')
def press(_context: Any, combo: str) -> None:
    rawinput.keyCombo(combo)


@step(f"Item {WIDGET} found")
def is_found(_context: Any, **widget: Any) -> None:
    assert find(**widget, must_show="menu" not in widget["role"])


@step(f"Item {WIDGET} was not found")
def is_not_found(_context: Any, **widget: Any) -> None:
    assert eventually(lambda: not find(**widget, retry=False, requireResult=False))


@step(f'Item {WIDGET} has (?P<attribute>\\w+) "(?P<pattern>.*)"')
def has(_context: Any, attribute: str, pattern: str, **widget: Any) -> None:
    node = find(**widget, must_show="menu" not in widget["role"])
    assert eventually(
        lambda: re.fullmatch(pattern, chosen(node) if attribute == "value" else str(getattr(node, attribute)))
    )


@step('File "(?P<name>[^"]*)" holds "(?P<pattern>.*)"')
def holds(_context: Any, name: str, pattern: str) -> None:
    assert eventually(lambda: re.fullmatch(pattern, home_file(name)))
