"""What a dogtail suite keeps for all its tests."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dogtail.config import config

config.actionDelay = config.defaultDelay = 0.4
config.typingDelay = 0.02
config.searchBackoffDuration = 0.25


def eventually(condition: Callable[[], Any]) -> bool:
    deadline = time.monotonic() + 5
    while not (holds := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return bool(holds)


def find(parent: Any, name: str, role: str) -> Any:
    return parent.findChild(lambda node: node.roleName == role and node.name.strip() == name.strip() and node.showing)


def nth(parent: Any, role: str, index: int) -> Any:
    def matches() -> Any:
        return parent.findChildren(lambda node: node.roleName == role and node.showing)

    eventually(lambda: len(matches()) > index)
    return matches()[index]


def item(menu: Any, name: str) -> Any:
    pattern = re.compile(re.escape(name) + r"\s*$")
    return menu.findChild(lambda node: "menu" in node.roleName and pattern.match(node.name) and node.showing)


def chosen(combo: Any) -> str:
    """GTK names a combo box after its item, or after that item's id."""
    return str(combo.querySelection().getSelectedChild(0).name)


def home_file(name: str) -> str:
    path = Path.home() / name
    return path.read_text() if path.exists() else ""
