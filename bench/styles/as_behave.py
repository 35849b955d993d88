"""Rewrites a script as a feature. Every other one keeps its menu items in a table of examples."""

import re
import shutil
from pathlib import Path

from as_dogtail import READS, SUPPORT
from recording import Link, Step, combos


def caption(link: Link) -> str:
    return (link.name or link.label or link.description).strip()


def widget(links: list[Link]) -> str:
    link = links[-1]
    group = next((f' below "{caption(above)}"' for above in links[-2:-1] if above.kind in ("Panel", "ComboBox")), "")
    if link.index is not None or link.kind == "Window":
        return f'"" "{link.role}" number {link.position}{group}'
    name = f"r:{link.pattern}" if link.pattern else caption(link)
    return f'"{name}" "{link.role}"{group}'


def check(step: Step) -> str:
    name, is_pattern, value = step.expectation
    pattern = value if is_pattern else re.escape(str(value))
    if step.file:
        return f'File "{step.file}" holds "{pattern}"'
    if name == "exists":
        return f"Item {widget(step.links)} {'found' if value else 'was not found'}"
    return f'Item {widget(step.links)} has {READS.get(name, name)} "{pattern}"'


def sentences(step: Step) -> list[str]:
    links = step.links
    menus = [f"Left click {widget([menu])}" for menu in links[:-1] if menu.kind == "Menu"]
    if step.action == "check":
        # GTK builds some menus only as they open.
        return menus * (step.expectation[0] == "exists") + [check(step)]
    last = links[-1]
    click = f"Left click {widget(links)}"
    if step.action in ("type", "key"):
        keys = [f'Key combo: "{combo}"' for combo in combos(step.argument)]
        return [f"Focus {widget(links)}", *(keys if step.action == "key" else [f'Type text: "{step.argument}"'])]
    if step.action == "select-item":
        role = {"combo box": "menu item", "list box": "label", "list": "label"}.get(last.role, "table cell")
        return [click] * (last.kind == "ComboBox") + [f'Left click "{step.argument}" "{role}"']
    if step.action == "set" and last.kind == "Field":
        return [f'Fill {widget(links)} with "{step.argument}"']
    if step.action == "set" and step.was_checked == (step.argument == "ON"):
        return []
    return [*menus, click]


def write(steps: list[Step], folder: Path, name: str, number: int, _application: str) -> None:
    lines: list[str] = []
    dialog = None
    for step in steps:
        inside = next((link for link in step.links if link.kind == "Dialog"), None)
        if inside and step.links[-1] is not inside and (not dialog or dialog.name != inside.name):
            lines.append(f"Item {widget([inside])} found")
        dialog = inside
        lines += sentences(step)
    text = "".join(f"    * {line}\n" for line in lines)
    items = dict.fromkeys(re.findall(r'click "([^"]+)" "menu item"', text) if number % 2 else [])
    for column, item in enumerate(items):
        text = text.replace(f'click "{item}" "menu item"', f'click "<item{column}>" "menu item"')
    if items:
        header = " | ".join(f"item{column}" for column in range(len(items)))
        text += f"\n    Examples:\n      | {header} |\n      | {' | '.join(items)} |\n"
    heading = "Scenario Outline" if items else "Scenario"
    (folder / f"{name}.feature").write_text(f"Feature: {name}\n\n  {heading}: {name}\n{text}")
    (folder / "steps").mkdir(exist_ok=True)
    for support in "helpers.py", "steps.py":
        shutil.copy(SUPPORT / support, folder / "steps")
