"""A script's steps, read from its trace, with each widget as the accessibility tree showed it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Link:
    kind: str
    plain: str | None
    pattern: str | None
    index: int | None
    role: str = ""
    name: str = ""
    label: str = ""
    description: str = ""
    # Its position among the showing widgets of its role, below the link before it.
    position: int = 0


@dataclass
class Step:
    links: list[Link]
    file: str | None
    action: str
    argument: Any
    # Whether a check box was checked before the step.
    was_checked: bool = False

    @property
    def expectation(self) -> tuple[str, bool, Any]:
        """A checkpoint's property, whether its value is a pattern, and that value."""
        name, expected = self.argument
        return name, "pattern" in expected, expected.get("pattern", expected.get("value"))


def read_link(link: dict[str, Any]) -> Link:
    terms = {key: value for term in link["terms"] for key, value in term.items()}
    return Link(link["class"], terms.get("plain"), terms.get("matches", [None, None])[1], terms.get("index"))


def describe(link: Link, widget: dict[str, Any]) -> None:
    link.role = widget["role"].replace("-", " ")
    link.name, link.label, link.description = (widget.get(key, "") for key in ("name", "label", "description"))


def read_steps(path: Path) -> list[Step]:
    stored = json.loads(path.read_text())
    trace, steps = stored.get("trace", stored), []
    for record in trace["records"]:
        screen = [trace["widgets"][number] for _, number in trace["screens"][record["before"]]]
        ids = [widget.get("id", 0) for widget in screen]
        target, action = record["step"]["target"], record["step"]["action"]
        name, argument = (action, None) if isinstance(action, str) else next(iter(action.items()))
        step = Step([read_link(link) for link in target.get("widget", [])], target.get("file"), name, argument)
        start = 0
        for link, reached in zip(step.links, record["reached"], strict=False):
            at = ids.index(reached)
            widget = screen[at]
            describe(link, widget)
            link.position = sum(other["role"] == widget["role"] for other in screen[start:at])
            step.was_checked, start = "CHECKED" in widget["states"], at
        for link in step.links[len(record["reached"]) :]:
            # An absent widget is searched for as it was when it was last there.
            named = (each for each in trace["widgets"] if link.plain in (each.get("name"), each.get("description")))
            roles = (each for each in named if link.kind.lower() in each["role"].replace("alert", "dialog"))
            describe(link, next(roles))
        steps.append(step)
    return steps


def combos(chords: str) -> list[str]:
    """Chords as dogtail spells them."""
    keys = (chord.split("+") for chord in chords.split())
    return ["".join(f"<{modifier.title()}>" for modifier in chord[:-1]) + chord[-1] for chord in keys]
