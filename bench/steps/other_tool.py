"""Takes the scenario's steps with another tool, and prints its times as JSON.

Usage: other_tool.py SCENARIO dogtail default|SECONDS, or other_tool.py SCENARIO xa11y

Each tool gets the quickest way that works: real clicks, text put in at once rather than typed,
and searches that are repeated with next to no pause. Its imports and the first window are not timed.
GTK 3 does not name a field after its label, so a field is found as its window's first; and GTK 4
says some names twice, so they are matched by their beginning.
"""

import contextlib
import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from scenario import SCENARIOS, Step

PATIENCE = 10
SNAPSHOTS = 3


def wait_for(attempt: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        # Both tools raise when a window closes during a search.
        with contextlib.suppress(Exception):
            if found := attempt():
                return found
        time.sleep(0.005)
    return attempt() or sys.exit("a step timed out")


class Dogtail:
    ROLES = {
        "Button": {"push button", "button"},
        "CheckBox": {"check box"},
        "RadioButton": {"radio button"},
        "Field": {"text"},
        "Label": {"label"},
        "Menu": {"menu", "menu item"},
    }

    def __init__(self, delay: str) -> None:
        from dogtail.config import config

        is_old = not hasattr(config, "reset_configuration")
        names = "actionDelay defaultDelay typingDelay" if is_old else "action_delay default_delay typing_delay"
        for name in names.split() if delay != "default" else []:
            setattr(config, name, float(delay))
        if is_old:
            config.checkForA11y = config.logDebugToFile = config.logDebugToStdOut = False
        else:
            config.check_for_a11y = False
            config.gtk4_offset = (0, 0)
        from dogtail import rawinput, tree
        from gi.repository import Atspi

        self.input, self.texts = rawinput, Atspi.Text
        self.app = wait_for(lambda: next(app for app in tree.root.children if app.children))

    def window(self, title: str) -> Any:
        return next((window for window in self.app.children if window.name == title or not title), None)

    def find(self, step: Step) -> Any:
        def is_wanted(node: Any) -> bool:
            is_named = node.name.startswith(step.name) and node.roleName in self.ROLES[step.kind]
            return bool(is_named and (node.showing if step.kind == "Menu" else node.size[0] > 0))

        return [self.window(step.dialog).findChild(is_wanted, retry=False)]

    def click(self, widget: Any) -> None:
        x, y, width, height = widget.extents
        self.input.click(x + width // 2, y + height // 2)

    def put(self, widget: Any, text: str) -> None:
        widget.text = text

    def text(self, widget: Any) -> str:
        return str(self.texts.get_text(widget, 0, self.texts.get_character_count(widget)))

    def is_checked(self, widget: Any) -> bool:
        return bool(widget.checked)

    def snapshot(self, node: Any = None) -> int:
        node = self.app if node is None else node
        _ = node.roleName, node.name, node.description, node.get_state_set(), node.get_relation_set(), node.actions
        return 1 + sum(map(self.snapshot, node.children))


class Xa11y:
    ROLES = {
        "Button": ["button"],
        "CheckBox": ["check_box"],
        "RadioButton": ["radio_button"],
        "Field": ["text_field", "text_area"],
        "Label": ["static_text"],
        "Menu": ["menu_item", "menu"],
    }

    def __init__(self) -> None:
        import xa11y

        self.input = xa11y.input_sim()
        self.app = wait_for(lambda: next(app for app in xa11y.App.list() if app.children()))

    def find(self, step: Step) -> Any:
        name = f'[name^="{step.name}"]' if step.name else ""
        within = f'[name="{step.dialog}"] ' if step.dialog else ""
        found = self.app.locator(", ".join(within + role + name for role in self.ROLES[step.kind])).elements()
        shown = (widget for widget in found if widget.visible or step.kind != "Menu")
        return [widget for widget in shown if widget.bounds and widget.bounds.width > 0][:1]

    def click(self, widget: Any) -> None:
        self.input.click(widget)

    def put(self, widget: Any, text: str) -> None:
        widget.set_value(text)

    def text(self, widget: Any) -> str:
        return str(widget.value or "")

    def is_checked(self, widget: Any) -> bool:
        return bool(widget.checked == "on")

    def snapshot(self, node: Any = None) -> int:
        return 1 + sum(map(self.snapshot, (self.app.tree() if node is None else node)["children"]))


def take(tool: Dogtail | Xa11y, step: Step) -> None:
    [widget] = wait_for(lambda: tool.find(step))
    if step.verb == "click":
        tool.click(widget)
    elif step.verb == "set":
        tool.put(widget, step.text)
    elif step.verb == "holds":
        wait_for(lambda: tool.text(tool.find(step)[0]) == step.text)
    elif step.verb == "is":
        wait_for(lambda: tool.is_checked(tool.find(step)[0]) == (step.text == "on"))
    elif step.verb == "picks":
        tool.click(widget)
        take(tool, Step("click", "Menu", step.text))


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def main(scenario: str, name: str, *options: str) -> None:
    tool = Dogtail(*options) if name == "dogtail" else Xa11y()
    wait_for(lambda: tool.find(SCENARIOS[scenario][0]))
    nodes = tool.snapshot()
    snapshot = statistics.median(milliseconds(tool.snapshot) for _ in range(SNAPSHOTS))
    steps = sum(milliseconds(partial(take, tool, step)) for step in SCENARIOS[scenario])
    print(json.dumps({"steps": steps, "snapshot": snapshot, "nodes": nodes}))


if __name__ == "__main__":
    main(*sys.argv[1:])
