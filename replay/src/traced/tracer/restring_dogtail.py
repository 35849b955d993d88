"""Wraps the look-ups, actions and reads of dogtail 0.9 and 2.x. The real functions still do all the work."""

import contextlib
import functools
import inspect
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any

from restring_channel import send, stack
from restring_query import strings_of

TIMEOUT = float(os.environ["RESTRING_TIMEOUT"])
ROOT = "/org/a11y/atspi/accessible/root"
CONTAINERS = ("frame", "dialog", "alert", "file chooser", "panel", "filler", "scroll pane", "tool bar")
Function = Callable[..., Any]

NODE_ACTIONS = {
    "click": ("click",),
    "double-click": ("doubleClick", "double_click"),
    "point": ("point",),
    "activate": ("doActionNamed", "do_action_named", "do_action"),
    "select": ("select",),
    "focus": ("grabFocus", "grab_focus"),
    "type": ("typeText",),
    "combo": ("keyCombo",),
    "set": ("text", "value", "set_text_contents"),
    "choose": ("combovalue",),
}
RAW_ACTIONS = {
    "click": ("click",),
    "double-click": ("doubleClick", "double_click"),
    "point": ("point", "absoluteMotion", "absolute_motion"),
    "type": ("typeText", "type_text"),
    "combo": ("keyCombo", "key_combo"),
    "press": ("pressKey", "press_key"),
}
POINTER_ACTIONS = ("click", "double-click", "point")
READS = {
    "text": ("text",),
    "value": ("value", "combovalue"),
    "name": ("name",),
    "checked": ("checked", "isChecked"),
    "enabled": ("sensitive",),
    "selected": ("selected", "isSelected"),
    "exists": ("showing", "dead"),
    "size": ("children", "childCount", "child_count", "queryTable", "get_n_rows"),
}


class State(threading.local):
    # What dogtail and a predicate do inside a traced call is not the script's doing.
    inside = False
    last_found: Sequence[Any] = ()
    # Repeats the last look-up.
    find_again: Callable[[], Any] | None = None
    # The item that a combo box gave as its selection since the last look-up, and that combo box.
    choice: tuple[Any, Any] = (None, None)


state = State()


@contextlib.contextmanager
def inside() -> Iterator[None]:
    state.inside = True
    try:
        yield
    finally:
        state.inside = False


def traced(original: Function, tracer: Function) -> Function:
    @functools.wraps(original)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if state.inside:
            return original(*args, **kwargs)
        with inside():
            return tracer(original, *args, **kwargs)

    return wrapper


def address(node: Any) -> list[str] | None:
    application = getattr(node, "app", None)
    return [application.bus_name, node.path] if application else None


def search(original: Function, attempts_option: str, parent: Any, args: Any, kwargs: Any) -> Any:
    """Searches as dogtail would, an attempt at a time, but no longer than the time-out."""
    config = sys.modules["dogtail.config"].config
    attempts, deadline = getattr(config, attempts_option), time.monotonic() + TIMEOUT
    retries = kwargs.get("retry", args[3] if len(args) > 3 else True)
    setattr(config, attempts_option, 1)
    try:
        for _ in range(attempts - 1 if retries else 0):
            with contextlib.suppress(sys.modules["dogtail.tree"].SearchError):
                if (found := original(parent, *args, **kwargs)) is not None:
                    return found
            if time.monotonic() > deadline:
                break
        return original(parent, *args, **kwargs)
    finally:
        setattr(config, attempts_option, attempts)


def look_up(attempts_option: str | None) -> Function:
    """A look-up with no option for its attempts gives every match."""

    def tracer(original: Function, parent: Any, *args: Any, **kwargs: Any) -> Any:
        state.last_found, state.choice = (), (None, None)
        state.find_again = functools.partial(tracer, original, parent, *args, **kwargs) if attempts_option else None
        try:
            if attempts_option is None:
                state.last_found = found = original(parent, *args, **kwargs)
            elif (found := search(original, attempts_option, parent, args, kwargs)) is not None:
                state.last_found = [found]
            return found
        finally:
            report_look_up(parent, args[0] if args else kwargs.get("pred", kwargs.get("given_predicate")))

    return tracer


def report_look_up(parent: Any, predicate: Any) -> None:
    found, many = [each for each in map(address, state.last_found) if each], state.find_again is None
    # An application is no widget.
    if any(path == ROOT for _, path in found) or type(predicate).__name__ == "IsAnApplicationNamed":
        return
    send("look-up", parent=address(parent), found=found, many=many, strings=strings_of(predicate), frames=stack())


def perform(kind: str, node: Any, argument: Any, action: Function, find_again: Callable[[], Any] | None = None) -> Any:
    """The application may rebuild a widget while Restring reads the screen, which is no fault of the script's."""
    facts = {"kind": kind, "argument": f"{argument:g}" if type(argument) is float else str(argument), "frames": stack()}
    if not send("act", node=address(node), can_find_again=find_again is not None, **facts) and find_again:
        return perform(kind, find_again() or node, argument, action)
    result = action(node)
    send("acted")
    return result


def node_action(kind: str) -> Function:
    def tracer(original: Function, node: Any, *args: Any, **kwargs: Any) -> Any:
        named = kwargs.get("button", 1) if kind in POINTER_ACTIONS else next(iter(kwargs.values()), "")
        find_again = state.find_again if node in state.last_found else None
        return perform(kind, node, args[0] if args else named, lambda it: original(it, *args, **kwargs), find_again)

    return tracer


def named_action(original: Function, action: Any) -> Any:
    return perform("activate", action.node, action.name, lambda _: original(action))


def node_at(x: int, y: int) -> Any:
    """The widget that was looked up last, if it is at this point; else the innermost one there."""
    from gi.repository import Atspi, GLib

    def holds_point(node: Any) -> bool:
        with contextlib.suppress(GLib.Error, TypeError):
            box = Atspi.Component.get_extents(node, Atspi.CoordType.SCREEN)
            shows = node.get_state_set().contains(Atspi.StateType.SHOWING)
            return bool(shows and box.x <= x <= box.x + box.width and box.y <= y <= box.y + box.height)
        return False

    node = next(filter(holds_point, state.last_found), None)
    if node is None:
        below = [window for application in Atspi.get_desktop(0) if application for window in application]
    else:
        below = list(node) if node.get_role_name() in CONTAINERS else []
    while inner := next(filter(holds_point, reversed(below)), None):
        node, below = inner, [inner[index] for index in range(min(len(inner), 500))]
    return node


def raw_action(kind: str) -> Function:
    def tracer(original: Function, *args: Any, **kwargs: Any) -> Any:
        given = inspect.signature(original).bind(*args, **kwargs).arguments
        if kind not in POINTER_ACTIONS:
            return perform(kind, None, next(iter(given.values())), lambda _: original(*args, **kwargs))
        find = functools.partial(node_at, given["x"], given["y"])
        return perform(kind, find(), given.get("button", 1), lambda _: original(*args, **kwargs), find)

    return tracer


def report_read(name: str, node: Any, value: Any) -> None:
    item, combo = state.choice
    if name in ("name", "text") and node == item:
        name, node = "value", combo
    if frames := stack():
        plain = value if isinstance(value, (bool, float, str)) and name != "exists" else None
        send("read", property=name, node=address(node), value=plain, frames=frames)


def read(name: str) -> Function:
    def tracer(original: Function, node: Any) -> Any:
        value = original(node)
        report_read(name, node, value)
        return value

    return tracer


def read_text(original: Function, node: Any, *args: Any, **kwargs: Any) -> Any:
    """A step reads a whole text, whichever part of it the script takes."""
    report_read("text", node, original(node, 0, -1))
    return original(node, *args, **kwargs)


def read_selection(original: Function, node: Any, *args: Any, **kwargs: Any) -> Any:
    item = original(node, *args, **kwargs)
    if node.get_role_name() == "combo box":
        state.choice = item, node
    return item


def wrap(owner: Any, name: str, tracer: Function, *, writes: bool = False) -> None:
    """Wraps a function, or one side of a property, in the module or in the class that defines it."""
    owner = next((each for each in getattr(owner, "__mro__", [owner]) if name in vars(each)), None)
    member = vars(owner)[name] if owner else None
    if isinstance(member, property):
        if writes and member.fset:
            setattr(owner, name, member.setter(traced(member.fset, tracer)))
        elif not writes and member.fget:
            setattr(owner, name, member.getter(traced(member.fget, tracer)))
    elif isinstance(member, staticmethod):
        setattr(owner, name, staticmethod(traced(member.__func__, tracer)))
    elif inspect.isfunction(member):
        setattr(owner, name, traced(member, tracer))


def trace_tree(tree: ModuleType) -> None:
    from gi.repository import Atspi

    if hasattr(tree, "AccessibleObject"):
        wrap(tree.AccessibleObject, "find_descendant", look_up("search_cut_off_limit"))
        wrap(tree.AccessibleObject, "find_all_descendants", look_up(None))
    else:
        wrap(tree.Node, "findChild", look_up("searchCutoffCount"))
        wrap(tree.Node, "findChildren", look_up(None))
        wrap(tree.Action, "do", named_action)
    for kind, names in NODE_ACTIONS.items():
        for name in names:
            wrap(tree.Node, name, node_action(kind), writes=True)
    for kind, names in READS.items():
        for name in names:
            wrap(Atspi.Accessible, name, read(kind))
    # pyatspi's `query…` objects end in these.
    Atspi.Text.get_text = traced(Atspi.Text.get_text, read_text)
    Atspi.Value.get_current_value = traced(Atspi.Value.get_current_value, read("value"))
    Atspi.Selection.get_selected_child = traced(Atspi.Selection.get_selected_child, read_selection)


def trace_raw_input(rawinput: ModuleType) -> None:
    for kind, names in RAW_ACTIONS.items():
        for name in names:
            wrap(rawinput, name, raw_action(kind))
