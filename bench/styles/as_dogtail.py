"""Rewrites a script for dogtail: as a flat script, or as a pytest test over a suite's own wrappers."""

import re
import shutil
from pathlib import Path

from recording import Link, Step, combos

SUPPORT = Path(__file__).parent / "support"
IMPORTS = """import re

from dogtail import rawinput
from dogtail.predicate import GenericPredicate
from dogtail.tree import root
from dogtail.utils import doDelay
from helpers import chosen, eventually, find, home_file, nth
"""
READS = {"text": "text", "name": "name", "enabled": "sensitive"}


class Writer:
    def __init__(self, uses_wrappers: bool) -> None:
        self.uses_wrappers = uses_wrappers
        self.titles: dict[str, str] = {}
        self.lines: list[str] = []
        self.assignment = ""

    def look_up(self, parent: str, link: Link) -> str:
        name = self.titles.setdefault(link.name, f"TITLE_{len(self.titles) + 1}") if link.kind == "Dialog" else None
        if link.index is not None:
            return f"nth({parent}, {link.role!r}, {link.position})"
        if link.pattern:
            return f"{parent}.findChild(lambda node: re.fullmatch({link.pattern!r}, node.name) and node.showing)"
        if not link.name and link.label:
            return f"{parent}.childLabelled({link.label!r})"
        if not link.name:
            return f"{parent}.child(description={link.description!r}, roleName={link.role!r}, showingOnly=True)"
        if self.uses_wrappers and link.kind != "Menu":
            return f"find({parent}, {name or repr(link.name)}, {link.role!r})"
        if link.kind == "Menu":
            return f"{parent}.{'menu' if link.role == 'menu' else 'menuItem'}({link.name!r})"
        if link.role == "push button":
            return f"{parent}.button({link.name!r}, showingOnly=True)"
        if link.kind == "Tab":
            return f"{parent}.findChild(GenericPredicate(name={link.name!r}, roleName={link.role!r}))"
        return f"{parent}.child({name or repr(link.name)}, roleName={link.role!r}, showingOnly=True)"

    def node(self, links: list[Link]) -> str:
        expression = "window"
        for link in links[1:]:
            expression = self.look_up("app" if link.kind == "Dialog" else expression, link)
            if link.kind == "Dialog":
                # The variable is set again after each step outside the dialog.
                if f"dialog = {expression}" != self.assignment:
                    self.assignment = f"dialog = {expression}"
                    self.lines.append(self.assignment)
                expression = "dialog"
        return expression

    def condition(self, step: Step) -> str:
        name, is_pattern, value = step.expectation
        if name == "exists":
            last = step.links[-1]
            parent = "app" if last.kind == "Dialog" else self.node(step.links[:-1])
            if value and last.kind == "Menu":
                # GTK builds some menus only as they open.
                self.lines += [f"{self.node(step.links[:count])}.click()" for count in range(2, len(step.links))]
            if value:
                return self.look_up(parent, last)
            by = repr(last.name) if last.name else f"description={last.description!r}"
            return f"not {parent}.isChild({by}, roleName={last.role!r}, showingOnly=True, retry=False)"
        actual = f"home_file({step.file!r})" if step.file else f"{self.node(step.links)}.{READS.get(name, name)}"
        if name == "value":
            actual = f"chosen({self.node(step.links)})"
        if isinstance(value, bool):
            return actual if value else f"not {actual}"
        return f"re.fullmatch({value!r}, {actual})" if is_pattern else f"{actual} == {value!r}"

    def add(self, step: Step) -> None:
        if step.action == "check":
            condition = self.condition(step)
            self.lines.append(f"assert eventually(lambda: {condition})")
            return
        last, menus = step.links[-1], [link for link in step.links if link.kind == "Menu"]
        if all(link.kind != "Dialog" for link in step.links):
            self.assignment = ""
        if menus and self.uses_wrappers:
            self.lines.append(f"choose({', '.join(repr(link.name.strip()) for link in menus)})")
            return
        self.lines += [f"{self.node(step.links[:count])}.click()" for count in range(2, len(step.links)) if menus]
        node = self.node(step.links)
        if step.action in ("type", "key"):
            self.lines += [f"{node}.grabFocus()"] * (len(step.links) > 1)
            keys = [f"keyCombo({combo!r})" for combo in combos(step.argument)]
            calls = keys if step.action == "key" else [f"typeText({step.argument!r})"]
            self.lines += [f"rawinput.{call}" for call in calls]
        elif step.action == "select-item" and last.kind == "ComboBox":
            self.lines += [f"combo = {node}", "combo.click()", f"combo.menuItem({step.argument!r}).click()"]
        elif step.action == "select-item":
            self.lines.append(f"{node}.child({step.argument!r}).click()")
        elif step.action == "set" and last.kind == "Field":
            is_number = last.role == "spin button"
            self.lines.append(f"{node}.value = {step.argument}" if is_number else f"{node}.text = {step.argument!r}")
            # dogtail waits after a click, but not after this, and a dialog may enable its button on a timer.
            self.lines.append("doDelay()")
        elif step.action != "set" or step.was_checked != (step.argument == "ON"):
            self.lines.append(f"{node}.click()")


def write(steps: list[Step], folder: Path, name: str, number: int, application: str) -> None:
    writer = Writer(uses_wrappers=number % 2 == 1)
    for step in steps:
        writer.add(step)
    constants = "".join(f"{constant} = {title!r}\n" for title, constant in writer.titles.items())
    lines = [f"app = root.application({application!r})", "window = app.child(roleName='frame')", *writer.lines]
    if writer.uses_wrappers:
        lines = [f"def test_{name}(choose):", *(f"    {line}" for line in lines)]
    text = f"{IMPORTS}\n{constants}\n" + "\n".join(lines) + "\n"
    (folder / f"{name}.py").write_text(re.sub(r"\n{3,}", "\n\n", text))
    for support in "helpers.py", "conftest.py":
        shutil.copy(SUPPORT / support, folder)
