"""Rewrites a script in one of three manners in which UFT suites are kept."""

import re
from pathlib import Path
from xml.etree import ElementTree

from recording import Link, Step

JAVA = {"Field": "JavaEdit", "Label": "JavaStaticText", "ComboBox": "JavaList", "Panel": "JavaObject"}
WIN = {"Button": "WinButton", "Field": "WinEdit", "CheckBox": "WinCheckBox", "ComboBox": "WinComboBox"}
NAMESPACE = "{http://www.mercury.com/qtp/ObjectRepository}"
LIBRARY = """Rem Shared by the suite
Sub Press(ByVal parent, ByVal caption)
    parent.WinButton("text:=" & caption).Click
End Sub
"""


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def escaped(text: str) -> str:
    return re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", text)


def java_class(link: Link) -> str:
    return JAVA.get(link.kind, f"Java{link.kind}")


def key(link: Link) -> str:
    return {"Window": "title", "Dialog": "title", "Field": "attached text"}.get(link.kind, "label")


def description(link: Link, by: str) -> str:
    value = link.pattern or escaped(link.plain or "")
    terms = [f"{by}:={value}"] * bool(value) + [f"index:={link.index}"] * (link.index is not None)
    return ", ".join(map(quoted, terms))


def method(step: Step) -> str:
    if step.action == "check":
        name, is_pattern, value = step.expectation
        written = quoted(value) if isinstance(value, str) else f"{value:g}" if isinstance(value, float) else value
        return f'CheckProperty "{name}", ' + (f"micRegExpMatch({written})" if is_pattern else str(written))
    if step.action == "select-row":
        return f'SelectRow "#{step.argument - 1}"'
    name = {"click": "Click 9, 4", "select-item": "Select"}.get(step.action, step.action.title())
    return name if step.argument is None else f"{name} {quoted(step.argument)}"


def on_file(step: Step) -> str:
    return f"File({quoted(step.file or '')}).{method(step)}"


def recorded(steps: list[Step], path: Path) -> None:
    """Descriptions in a `With`, with the recorder's annotations, in UTF-16."""
    window = next(step.links[0] for step in steps if step.links)
    lines = ["Rem Recorded", f"With JavaWindow({description(window, 'title')})"]
    for number, step in enumerate(steps):
        links = "".join(f".{java_class(link)}({description(link, key(link))})" for link in step.links[1:])
        is_inside = step.links and description(step.links[0], "") == description(window, "")
        start = "" if is_inside or step.file else f"JavaWindow({description(step.links[0], 'title')})"
        statement = on_file(step) if step.file else f"{start}{links}.{method(step)}"
        lines.append(f'\t{statement} @@ hightlight id_;_"{number}_;_script infofile_;_ZIP::ssf{number}.xml_;_')
    path.write_bytes("\r\n".join([*lines, "End With", " @@ hightlight id_;_0_;_", ""]).encode("utf-16"))


def child(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    found = (each for each in parent if each.tag == NAMESPACE + tag and each.attrib == attributes)
    existing = next(found, None)
    return ElementTree.SubElement(parent, NAMESPACE + tag, attributes) if existing is None else existing


def describe(holder: ElementTree.Element, name: str, value: str, is_pattern: bool) -> None:
    setting = child(child(holder, "Properties"), "Property", Name=name)
    child(setting, "Value", RegularExpression=str(int(is_pattern))).text = value


def with_repository(steps: list[Step], path: Path) -> None:
    """Logical names and checkpoints, which an exported object repository describes."""
    root, lines = ElementTree.Element(NAMESPACE + "ObjectRepository"), ["Option Explicit"]
    for number, step in enumerate(steps):
        siblings, chain = child(root, "Objects"), []
        for link in step.links:
            name = link.kind.lower() + re.sub(r"\W", "", f"{link.plain or link.pattern or ''}{link.index or ''}")
            entry = child(siblings, "Object", Class=java_class(link), Name=name)
            identification = child(entry, "BasicIdentification")
            if value := link.pattern or link.plain:
                describe(entry, key(link), value, link.plain is None)
                child(identification, "PropertyRef").text = key(link)
            if link.index is not None:
                child(child(identification, "OrdinalIdentifier", Type="index"), "Value").text = str(link.index)
            siblings = child(entry, "ChildObjects")
            chain.append(f"{java_class(link)}({quoted(name)})")
        call = method(step)
        if step.action == "check" and step.links:
            name, is_pattern, value = step.expectation
            checkpoint = child(child(root, "CheckpointsAndOutputs"), "Object", Name=f"Check {number}")
            describe(checkpoint, name, str(int(value) if isinstance(value, bool) else value), is_pattern)
            call = f'Check CheckPoint("Check {number}")'
        lines.append(on_file(step) if step.file else ".".join([*chain, call]))
    path.write_bytes("\r\n".join([*lines, ""]).encode("utf-8-sig"))
    ElementTree.register_namespace("qtpRep", NAMESPACE.strip("{}"))
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path.with_suffix(".xml"), encoding="UTF-8", xml_declaration=True)


def programmed(steps: list[Step], path: Path) -> None:
    """Variables, constants, a function library, and a data table that holds the menus' paths."""
    (path.parent / "common.qfl").write_text(LIBRARY)
    lines, titles, cells = [], dict[str, str](), dict[str, str]()
    for step in steps:
        if step.file:
            lines.append(f"If True Then {on_file(step)}")
            continue
        chain = [f"Window({description(step.links[0], 'text')})"]
        for link in step.links[1:]:
            if link.kind == "Dialog" and link.plain:
                constant = titles.setdefault(link.plain, f"TITLE_{len(titles) + 1}")
                lines.append(f"Set box = {'.'.join(chain)} _\n    .dialog({constant})")
                chain = ["box"]
            else:
                chain.append(f"{WIN.get(link.kind, link.kind)}({description(link, 'text')})")
        menus, last = [link.plain or "" for link in step.links if link.kind == "Menu"], step.links[-1]
        if step.action == "select" and len(menus) == len(step.links) - 1 and all(menus):
            column = cells.setdefault(";".join(menus), f"Menu{len(cells) + 1}")
            lines.append(f'{chain[0]}.WinMenu("Menu").Select DataTable("{column}", dtGlobalSheet)')
        elif step.action == "click" and last.kind == "Button" and last.plain:
            lines.append(f"Press {'.'.join(chain[:-1])}, {quoted(escaped(last.plain))} : Wait 0")
        else:
            lines.append(f"{'.'.join(chain)}.{method(step)}")
    constants = [f"Const {constant} = {quoted(title)}" for title, constant in titles.items()]
    path.write_text("\n".join(['LoadFunctionLibrary "C:\\Suite\\Common.qfl"', "Dim box", *constants, *lines, ""]))
    path.with_suffix(".csv").write_bytes(
        f"{','.join(cells.values())}\r\n{','.join(cells)}\r\n,\r\n".encode("utf-8-sig")
    )


def write(steps: list[Step], folder: Path, name: str, number: int, _application: str) -> None:
    [recorded, with_repository, programmed][number % 3](steps, folder / f"{name}.mts")
