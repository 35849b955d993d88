"""A labelled suite of scripts, and Restring's commands on its application."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOTS = Path(os.environ.get("CORPUS_ROOTS", "/var/cache/restring-corpus"))

Json = dict[str, Any]


class Suite:
    def __init__(self, folder: Path) -> None:
        about = json.loads((folder / "suite.json").read_text("utf-8"))
        self.folder, self.name, self.command = folder, folder.name, about["command"]
        self.old, self.new = about["old"], about["new"]
        self.labels: dict[str, str] = {f"{name}.qtp": facts["outcome"] for name, facts in about["scripts"].items()}

    def install(self) -> None:
        """Builds the releases that are not there. One that is there is never replaced unasked."""
        for release in self.old, self.new:
            packages = ROOTS / release / ".packages"
            if not packages.exists():
                print(f"Building Debian {release} in {ROOTS}; this takes a few minutes.", flush=True)
                if subprocess.run(["sudo", "-E"] * (os.geteuid() != 0) + [str(HERE / "install"), release]).returncode:
                    sys.exit(3)
            if self.name not in packages.read_text().split():
                sys.exit(f"{packages.parent} lacks {self.name}; run {HERE / 'install'} to build it anew")

    def app(self, release: str) -> str:
        return f"{shlex.join(['env', f'CORPUS_ROOTS={ROOTS}', str(HERE / 'launch'), release])} {self.command}"

    def restring(self, out: Path, *arguments: str | Path) -> dict[str, Json]:
        """Runs a command with no knowledge from earlier runs, and returns each script's result by its name."""
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir(parents=True)
        return self.run(out, *arguments, "--home", self.folder / "home")

    def run(self, out: Path, *arguments: str | Path) -> dict[str, Json]:
        command = [os.environ["RESTRING"], *map(str, arguments), "--out", "out"]
        done = subprocess.run(command, cwd=out, capture_output=True, text=True)
        (out / "log").write_text(f"{shlex.join(command)}\n{done.stderr}{done.stdout}")
        if done.returncode not in (0, 1, 4):
            raise SystemExit(f"{shlex.join(command)} exited with {done.returncode}:\n{done.stderr}{done.stdout}")
        return results(out / "out")

    def replay(self, out: Path, release: str, *scripts: Path) -> dict[str, Json]:
        return self.restring(out, "replay", "--app", self.app(release), *scripts)


def results(out: Path) -> dict[str, Json]:
    return {script["name"]: script for script in json.loads((out / "result.json").read_text("utf-8"))["scripts"]}
