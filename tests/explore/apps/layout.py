"""What the test applications show, in no toolkit's terms, so that their events are known by construction.

Run alone with a layout's name, it prints those events as JSON.
"""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass
class Item:
    """A widget. Its kind is a script class, or `Text` for a text area."""

    kind: str
    name: str
    children: list["Item"] = field(default_factory=list)
    opens: "Window | None" = None
    # It is enabled while each of these widgets of its window has a state that matches the pattern.
    needs: dict[str, str] = field(default_factory=dict)
    # One of `close`, `quit` and `crash`.
    does: str = ""
    # With text in the main window's text area, it opens this instead.
    asks: "Window | None" = None


@dataclass
class Window:
    title: str
    items: list[Item]
    modal: bool = True


def closer(name: str, **needs: str) -> Item:
    return Item("Button", name, does="close", needs=needs)


def is_enabled(item: Item, states: dict[str, str]) -> bool:
    return all(re.fullmatch(pattern, states.get(name, "")) for name, pattern in item.needs.items())


def library() -> Window:
    """Gated buttons, dialogs two deep, tabs, a context menu, a question after an edit, and a crash."""
    fine = Window("Fine", [Item("Field", "Amount"), closer("Charge", Amount=r"\d+"), closer("Cancel")])
    loan = Window(
        "Loan",
        [
            Item("Field", "Reader"),
            Item("Field", "E-mail"),
            Item("Field", "Due date"),
            Item("Button", "Penalty", opens=fine, needs={"E-mail": r"\S+@\S+\.\w+", "Reader": ".+"}),
            closer("Lend", **{"Due date": r"\d{4}-\d\d-\d\d"}),
            closer("Cancel"),
        ],
    )
    server = Window("Server", [Item("Field", "Code"), closer("Connect", Code=r"\d+"), closer("Cancel")])
    general = [Item("RadioButton", "Grid"), Item("RadioButton", "List"), Item("ComboBox", "Title")]
    sharing = [Item("CheckBox", "Share"), Item("Button", "Upstream", opens=server, needs={"Share": "on"})]
    options = Window("Options", [Item("Tab", "General", general), Item("Tab", "Sharing", sharing), closer("Close")])
    search = Window("Search", [Item("Field", "Words"), Item("Button", "Look", needs={"Words": ".+"})], modal=False)
    discard = Window("Discard notes?", [Item("Button", "Discard", does="quit"), closer("Keep")])
    withdraw = Window("Withdraw?", [closer("Yes"), closer("No")])
    stamp = Window("Stamp", [Item("CheckBox", "Dated"), closer("OK")])
    shelf = Window("Shelf", [Item("Field", "Row"), closer("OK")])
    more = [Item("Menu", "Statistics"), Item("Menu", "Rebuild", does="crash", needs={"Books": "selected"})]
    return Window(
        "Library",
        [
            Item(
                "Menu",
                "File",
                [Item("Menu", "Options...", opens=options), Item("Menu", "Quit", does="quit", asks=discard)],
            ),
            Item(
                "Menu",
                "Tools",
                [
                    Item("Menu", "Search", opens=search),
                    Item("Menu", "Stamp", opens=stamp, needs={"Notes": ".+"}),
                    Item("Menu", "More", more),
                ],
            ),
            Item("Table", "Books", [Item("Menu", "Reserve"), Item("Menu", "Shelve", opens=shelf)]),
            Item("Text", "Notes"),
            Item("Button", "Borrow", opens=loan, needs={"Books": "selected"}),
            Item("Button", "Withdraw", opens=withdraw, needs={"Books": "selected"}),
        ],
    )


def generated(events: int) -> Window:
    """About this many events, in sheets of 25 that lie two dialogs deep."""

    def sheet(title: str) -> Window:
        kinds = ["CheckBox"] * 8 + ["Field"] * 4 + ["Button"] * 10
        return Window(title, [*(Item(kind, f"{kind} {n}") for n, kind in enumerate(kinds)), closer("Close")])

    def section(title: str) -> Window:
        sheets = [Item("Button", f"Sheet {n}", opens=sheet(f"{title}, sheet {n}")) for n in range(10)]
        return Window(title, [*sheets, closer("Close")])

    sections = [Item("Menu", f"Section {n}", opens=section(f"Section {n}")) for n in range(max(1, events // 250))]
    return Window("Ledger", [Item("Menu", "Sections", sections)])


def named(name: str) -> Window:
    return generated(int(name)) if name.isdigit() else library()


def events_of(title: str, items: list[Item]) -> Iterator[dict[str, str]]:
    for item in items:
        yield {"window": title, "class": "Field" if item.kind == "Text" else item.kind, "name": item.name}
        yield from events_of("" if item.kind == "Table" else title, item.children)
        for window in item.opens, item.asks:
            if window:
                yield from events_of(window.title, window.items)


if __name__ == "__main__":
    main = named(sys.argv[1])
    json.dump(list(events_of(main.title, main.items)), sys.stdout)
