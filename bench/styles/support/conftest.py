"""The fixtures of a pytest suite."""

from collections.abc import Callable

import pytest
from dogtail.tree import root
from helpers import item


@pytest.fixture
def choose() -> Callable[..., None]:
    def choose_path(*names: str) -> None:
        node = root.child(roleName="menu bar")
        for name in names:
            node = item(node, name)
            node.click()

    return choose_path
