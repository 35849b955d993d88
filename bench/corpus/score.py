"""Grades the outcome of `restring run` against a suite's labels and reference repairs."""

import json
import re
from collections import Counter
from pathlib import Path

from suite import Json, Suite, results

MAY_END_AS = {"expectation": ("failed", "needs-review"), "obsolete": ("obsolete", "needs-review")}
CHECKPOINT = re.compile(r"\.CheckProperty\b(.*)", re.IGNORECASE)
CLOCK = re.compile(r"\d\d:\d\d(:\d\d)?")


def checkpoints(script: Path) -> list[str]:
    return [found.strip() for found in CHECKPOINT.findall(script.read_text("utf-8-sig"))]


def describe(widget: Json) -> str:
    states = [state for state in ("ENABLED", "CHECKED") if state in widget["states"]]
    return CLOCK.sub("", repr([widget["role"], *(widget.get(key) for key in ("name", "label", "value")), *states]))


def footprint(trace: Json) -> set[str]:
    """The widgets that a replay checked, the documents that it left, and its last screen."""

    def screen(number: int) -> list[Json]:
        return [trace["widgets"][widget] for _, widget in trace["screens"][number]]

    records = trace["records"]
    checked = [
        widget
        for record in records
        if "check" in record["step"]["action"]
        for widget in screen(record["before"])
        if [widget["id"]] == record["reached"][-1:]
    ]
    files = {change["path"]: change["digest"] for record in records for change in record["files"]}
    return {
        *(f"checkpoint {place} on {describe(widget)}" for place, widget in enumerate(checked, 1)),
        *(f"file {path} {digest}" for path, digest in files.items() if "/." not in f"/{path}"),
        *map(describe, screen(records[-1]["after"])),
    }


def replayed(suite: Suite, out: Path, script: Path) -> set[str] | None:
    if suite.replay(out, suite.new, script)[script.name]["status"] != "passed":
        return None
    return footprint(json.loads((out / f"out/baseline/scripts/{script.name}.json").read_text("utf-8"))["trace"])


def grade_repair(suite: Suite, name: str, out: Path) -> tuple[str, str]:
    repaired, reference = out / "scripts" / name, suite.folder / "reference" / name
    if checkpoints(repaired) != checkpoints(suite.folder / "scripts" / name):
        return "false", "a checkpoint was changed or dropped"
    if repaired.read_bytes() == reference.read_bytes():
        return "right", ""
    ours = replayed(suite, out.parent / "repaired" / name, repaired)
    if ours is None:
        return "false", "the repaired script does not pass"
    differences = ours ^ (replayed(suite, out.parent / "reference" / name, reference) or set())
    return ("read", f"differs from the reference in {sorted(differences)[:3]}") if differences else ("right", "")


def grade(suite: Suite, result: Json, out: Path) -> tuple[str, str]:
    """Returns `right`, `missed`, `false` or `read` (green, but a person must compare it), and why."""
    label, status = suite.labels[result["name"]], result["status"]
    if status not in ("passed", "repaired"):
        allowed = status in MAY_END_AS.get(label, ())
        return ("right", "") if allowed else ("missed", f"{label}, but {status}: {result['cause']}")
    if (label, status) == ("repairable", "repaired"):
        return grade_repair(suite, result["name"], out)
    return ("right", "") if (label, status) == ("unaffected", "passed") else ("false", f"{label}, but {status}")


def score(suite: Suite, out: Path) -> Counter[str]:
    count = Counter(suite.labels.values())
    for name, result in results(out).items():
        mark, reason = grade(suite, result, out)
        count.update([mark, f"{suite.labels[name]} {mark}"])
        if reason:
            print(f"  {mark:6} {name}: {reason}")
    return count


def summary(count: Counter[str]) -> str:
    return (
        f"repaired {count['repairable right']} of {count['repairable']},"
        f" unaffected {count['unaffected right']} of {count['unaffected']},"
        f" to read {count['read']}, false {count['false']}"
    )
