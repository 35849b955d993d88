"""The steps that every tool takes in the gallery: 12 actions and 8 checks."""

from typing import NamedTuple


class Step(NamedTuple):
    # `click`, `set`, `holds` (a field has this text) or `shows` (a label with this text is there).
    verb: str
    window: str
    kind: str
    name: str
    text: str = ""


def click(kind: str, name: str, window: str = "Gallery") -> Step:
    return Step("click", window, kind, name)


def last(text: str) -> Step:
    return Step("shows", "Gallery", "Label", f"Last: {text}")


STEPS = [
    Step("set", "Gallery", "Field", "Name", "Ada Byron"),
    Step("holds", "Gallery", "Field", "Name", "Ada Byron"),
    click("CheckBox", "Subscribe"),
    last("Subscribe on"),
    click("RadioButton", "Large"),
    last("Large on"),
    click("Button", "Ask"),
    Step("set", "Question", "Field", "Answer", "yes"),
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


def statement(step: Step) -> str:
    """The step in Restring's script language."""
    window = 'Window("Gallery")' + ("" if step.window == "Gallery" else f'.Dialog("{step.window}")')
    method = {
        "click": "Click",
        "set": f'Set "{step.text}"',
        "holds": f'CheckProperty "text", "{step.text}"',
        "shows": 'CheckProperty "exists", True',
    }
    return f'{window}.{step.kind}("{step.name}").{method[step.verb]}'
