"""How a window of the test applications behaves, whatever the toolkit."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable

from layout import Item, Window, is_enabled


class Form(ABC):
    def __init__(self) -> None:
        self.states: dict[str, str] = {}
        self.gates: list[tuple[Item, Callable[[bool], None]]] = []

    @abstractmethod
    def open(self, layout: Window) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def gate(self, item: Item, set_enabled: Callable[[bool], None]) -> None:
        if item.needs:
            self.gates.append((item, set_enabled))
            set_enabled(False)

    def note(self, item: Item, state: str) -> None:
        self.states[item.name] = state
        for gated, set_enabled in self.gates:
            set_enabled(is_enabled(gated, self.states))

    def fire(self, item: Item) -> None:
        window = item.asks if item.asks and self.states.get("Notes") else item.opens
        if window:
            self.open(window)
        elif item.does == "close":
            self.close()
        elif item.does:
            os._exit(0 if item.does == "quit" else 70)
