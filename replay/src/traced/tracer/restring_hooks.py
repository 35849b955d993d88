"""Traces dogtail, and hears of failures from each test runner, as soon as the suite imports them.

pytest loads this as a plugin too, and PYTEST_DONT_REWRITE keeps it from warning that the module is loaded already.
"""

import importlib.abc
import importlib.util
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import restring_channel as channel
import restring_dogtail


def watch_exits(_tree: ModuleType) -> None:
    """Suites and dogtail both replace `sys.excepthook`, but Python announces each call of it."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "sys.excepthook":
            channel.report(arguments[2])

    sys.addaudithook(audit)


def watch_unittest(result: ModuleType) -> None:
    def watch(original: Callable[..., None]) -> Callable[..., None]:
        def add(self: Any, *arguments: Any) -> None:
            if failure := arguments[-1]:
                channel.report(failure[1].with_traceback(failure[2]))
            original(self, *arguments)

        return add

    for name in "addFailure", "addError", "addSubTest":
        setattr(result.TestResult, name, watch(getattr(result.TestResult, name)))


def pytest_exception_interact(call: Any) -> None:
    """A pytest hook."""
    channel.report(call.excinfo.value)


def watch_behave(model: ModuleType) -> None:
    original = model.Step.run

    def run(step: Any, runner: Any, *args: Any, **kwargs: Any) -> Any:
        row = getattr(runner.context, "active_outline", None)
        path = os.path.normpath(os.path.join(channel.SUITE, step.filename))
        channel.feature_step.append({"file": path, "line": step.line, "row": row.line if row else None})
        try:
            passed = original(step, runner, *args, **kwargs)
            if step.status.name in ("failed", "error", "undefined") and len(channel.feature_step) == 1:
                error = step.exception or NotImplementedError(f"no step definition matches {step.name!r}")
                channel.report(error.with_traceback(getattr(step, "exc_traceback", None) or error.__traceback__))
            return passed
        finally:
            channel.feature_step.pop()

    model.Step.run = run


PATCHES: dict[str, list[Callable[[ModuleType], None]]] = {
    "dogtail.tree": [restring_dogtail.trace_tree, watch_exits],
    "dogtail.rawinput": [restring_dogtail.trace_raw_input],
    "unittest.result": [watch_unittest],
    "behave.model": [watch_behave],
}


class Patcher(importlib.abc.MetaPathFinder):
    def find_spec(self, name: str, _path: Any = None, _target: Any = None) -> ModuleSpec | None:
        patches = PATCHES.pop(name, None)
        spec = importlib.util.find_spec(name) if patches else None
        if patches and spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_patch(module: ModuleType) -> None:
                execute(module)
                for patch in patches:
                    patch(module)

            spec.loader.exec_module = execute_and_patch  # type: ignore[method-assign]
        return spec


def install() -> None:
    sys.meta_path.insert(0, Patcher())
