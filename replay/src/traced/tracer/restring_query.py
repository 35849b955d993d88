"""Learns which strings a predicate searches for, whether it is dogtail's, a suite's own, or a lambda."""

import re
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

MAX_DEPTH = 3
MAX_STRINGS = 32
# The role that each of dogtail's fixed predicates asks for.
ROLES = {
    "IsAMenuNamed": "menu",
    "IsAMenuItemNamed": "menu item",
    "IsATextEntryNamed": "text",
    "IsAButtonNamed": "push button",
    "IsATabNamed": "page tab",
    "IsAWindowNamed": "frame",
    "IsADialogNamed": "dialog",
}


def strings_of(predicate: Any) -> list[dict[str, Any]]:
    """Each string, with the name of the attribute or variable that holds it."""
    role = ROLES.get(type(predicate).__name__)
    found = [*_strings("", predicate, None, MAX_DEPTH), *([("role", role, False)] if role else [])]
    return [{"key": key.lower(), "text": text, "is_pattern": is_pattern} for key, text, is_pattern in found][
        :MAX_STRINGS
    ]


def _strings(key: str, value: Any, used: set[str] | None, depth: int) -> Iterator[tuple[str, str, bool]]:
    if isinstance(value, str):
        if value and not key.lower().startswith("debug"):
            yield key, value, False
    elif isinstance(value, re.Pattern):
        yield key, str(value.pattern), True
    elif hasattr(type(value), "matchedBy"):
        yield key, value.untranslatedString, False
    elif depth > 0:
        for inner_key, inner, inner_used in _parts(key, value, used):
            yield from _strings(inner_key, inner, inner_used, depth - 1)


def _parts(key: str, value: Any, used: set[str] | None) -> Iterator[tuple[str, Any, set[str] | None]]:
    if isinstance(value, (tuple, list, frozenset)):
        yield from ((key, item, used) for item in list(value)[:MAX_STRINGS])
    elif isinstance(value, MethodType):
        yield key, value.__self__, None
    elif isinstance(value, FunctionType):
        if not key:
            yield from _function_parts(value)
    else:
        # Of an object that a lambda closes over, only what the lambda reads counts.
        attributes = getattr(value, "__dict__", {}).items()
        if used is not None or not isinstance(value, (ModuleType, type)):
            yield from ((name, part, used) for name, part in attributes if used is None or name in used)


def _function_parts(function: FunctionType) -> Iterator[tuple[str, Any, set[str]]]:
    code = function.__code__
    used = set(code.co_names)
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield name, cell.cell_contents, used
        except ValueError:
            continue
    yield from (("", default, used) for default in function.__defaults__ or ())
    yield from ((name, function.__globals__[name], used) for name in code.co_names if name in function.__globals__)
    constants = (each for each in code.co_consts if not isinstance(each, CodeType) and each != function.__doc__)
    yield from (("", constant, used) for constant in constants)
