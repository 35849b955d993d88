"""The steps that every tool takes, in the gallery and in one of Debian's applications for each toolkit."""

import subprocess
from pathlib import Path
from typing import NamedTuple


class Step(NamedTuple):
    # `click`, `set`, `holds` (a field has this text), `shows` (the widget is there), `is` (a check box is `on` or
    # `off`) or `picks` (the item `text` of a menu).
    verb: str
    kind: str
    name: str = ""
    text: str = ""
    # The main window, if empty.
    dialog: str = ""


def click(kind: str, name: str, dialog: str = "") -> Step:
    return Step("click", kind, name, dialog=dialog)


def last(text: str) -> Step:
    return Step("shows", "Label", f"Last: {text}")


def holds(text: str) -> Step:
    return Step("holds", "Field", text=text)


def pick(menu: str, item: str) -> Step:
    return Step("picks", "Menu", menu, item)


def on_and_off(name: str, dialog: str = "") -> list[Step]:
    toggle = click("CheckBox", name, dialog)
    return [toggle, Step("is", "CheckBox", name, "on", dialog), toggle, Step("is", "CheckBox", name, "off", dialog)]


def delete_and_undo(delete: str) -> list[Step]:
    return [pick("Edit", "Select All"), pick("Edit", delete), holds(""), pick("Edit", "Undo"), holds("Ada Byron")]


def keys(names: str) -> list[Step]:
    return [click("Button", name) for name in names]


ENTER_TEXT = [Step("set", "Field", text="Ada Byron"), holds("Ada Byron")]
GALLERY = [
    *ENTER_TEXT,
    click("CheckBox", "Subscribe"),
    last("Subscribe on"),
    click("RadioButton", "Large"),
    last("Large on"),
    click("Button", "Ask"),
    Step("set", "Field", text="yes", dialog="Question"),
    click("Button", "OK", "Question"),
    last("answer yes"),
    click("Button", "Press"),
    last("Press"),
    click("CheckBox", "Subscribe"),
    last("Subscribe off"),
    click("Button", "Ask"),
    click("Button", "Cancel", "Question"),
    last("no answer"),
    click("RadioButton", "Small"),
    click("Button", "Reset"),
    last("Reset"),
]
SCENARIOS = {
    "mousepad": [
        *ENTER_TEXT,
        pick("Search", "Find and Replace..."),
        *on_and_off("Match case", "Find and Replace"),
        click("Button", "Close", "Find and Replace"),
        *delete_and_undo("Delete Selection"),
    ],
    "gnome-calculator": [*keys("12×34"), holds("12×34"), *keys("="), holds("408"), *keys("+92="), holds("500")],
    "featherpad": [
        *ENTER_TEXT,
        pick("Options", "Preferences"),
        *on_and_off("Remember window position on closing", "Preferences"),
        click("Button", "Close", "Preferences"),
        *delete_and_undo("Delete"),
    ],
    **dict.fromkeys(["gtk3", "gtk4", "qt6"], GALLERY),
}


def command(scenario: str) -> str:
    if SCENARIOS[scenario] is not GALLERY:
        return scenario
    return subprocess.check_output([Path(__file__).parents[2] / "fixtures/toolkits/command", scenario], text=True)


def statement(step: Step) -> str:
    """The step in Restring's script language."""
    window = 'Window("index:=0")' + (f'.Dialog("{step.dialog}")' if step.dialog else "")
    method = {
        "click": "Click",
        "set": f'Set "{step.text}"',
        "holds": f'CheckProperty "text", "{step.text}"',
        "shows": 'CheckProperty "exists", True',
        "is": f'CheckProperty "checked", {step.text == "on"}',
        "picks": f'Menu("{step.text}").Select',
    }
    return f'{window}.{step.kind}("{step.name or "index:=0"}").{method[step.verb]}'
