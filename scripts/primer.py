"""Shows what a change does to real add-ons, as mypy_primer does: primer.py OLD [NEW].

Each commit's own `lint`, `port --diff` and `check-addon` run on copies of the add-ons, and the findings, hunks and
results that came (+) and went (-) are printed. Exit 0: none did. 1: some did. 2: a side crashed or checked nothing.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from witness.core.errors import UsageError
from witness.core.paths import cache_folder, write_whole
from witness.core.versions import RELEASES
from witness.runner import blenders

ROOT = Path(__file__).resolve().parent.parent
COMMANDS = ("lint", "port", "check-addon")
_FINDING = "{path}:{line}:{column}: {severity} [{rule}] {message} {versions} {replacement}"


class NoResultError(Exception):
    """A side crashed or checked nothing, so its silence proves nothing."""


class Side:
    """The source of one commit, or of the working tree as it stands now."""

    def __init__(self, commit: str | None, scratch: Path) -> None:
        self.name = commit or "the working tree"
        self.folder = Path(tempfile.mkdtemp(dir=scratch), "witness")
        self._git("read-tree", commit or "HEAD")
        if commit is None:
            self._git("add", "--all")
        self.tree = self._git("write-tree")
        self._git("checkout-index", "--all", f"--prefix={self.folder.as_posix()}/")

    def _git(self, *words: str) -> str:
        own_index = os.environ | {"GIT_INDEX_FILE": str(self.folder.with_name("index"))}
        done = subprocess.run(["git", *words], cwd=ROOT, env=own_index, capture_output=True, text=True, check=False)
        if done.returncode:
            raise UsageError(f"cannot read {self.name}: {done.stderr.strip()}")
        return done.stdout.strip()

    def output(self, words: list[str], addon: Path, fresh: bool) -> list[str]:
        """What a command says of an add-on, one entry for each thing that can come or go."""
        key = json.dumps([self.tree, words, addon.name, _digest(addon), _digest(Path(__file__)), sys.version])
        cached = cache_folder() / "primer" / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
        if fresh or not cached.exists():
            write_whole(cached, json.dumps(self._run(words, addon)))
        return json.loads(cached.read_bytes())

    def _run(self, words: list[str], addon: Path) -> list[str]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch).resolve()
            if addon.is_dir():
                shutil.copytree(addon, folder / addon.name, ignore=shutil.ignore_patterns("__pycache__", ".git"))
            else:
                shutil.copy(addon, folder)
            if words[0] == "lint" and '"--select"' in (self.folder / "cli/commands/lint.py").read_text("utf-8"):
                words = [*words, "--select=advice"]  # A commit without this option gives its advice unasked.
            stored = folder / "primer-report.json"
            command = [sys.executable, str(self.folder / "__main__.py"), *words, addon.name, "--json", str(stored)]
            done = subprocess.run(
                command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", check=False
            )
            if done.returncode not in (0, 1) or not stored.exists():
                raise NoResultError(f"exit {done.returncode}: {(done.stderr or done.stdout).strip()[-600:]}")
            report = json.loads(stored.read_bytes())
        entries = [*(_results(report) if "runs" in report else _findings(report)), f"exit {done.returncode}"]
        if words[0] == "port":
            entries += _hunks(done.stdout)
        return [_without_accidents(each.replace(f"{folder}{os.sep}", ""), self.folder) for each in entries]


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file() and not {"__pycache__", ".git"} & set(file.relative_to(path).parts):
            digest.update(os.fsencode(file.relative_to(path)) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def _findings(report: dict[str, Any]) -> Iterator[str]:
    if not report["summary"]["files"]:
        raise NoResultError("it read no file")
    for kind, mark in (("findings", ""), ("mended", " (mended)")):
        for finding in report.get(kind, ()):
            yield _FINDING.format_map(finding | {"versions": f"({' '.join(finding['versions'])})"}) + mark
    yield from report.get("notes", ())
    yield from (f"{name}: {count}" for name, count in report["summary"].items() if count)


def _hunks(patch: str) -> Iterator[str]:
    """Each under its file's name, and without its line numbers, which every hunk before it can shift."""
    for file, hunks in re.findall(r"^--- .*\n\+\+\+ (.*)\n((?:(?!--- .*\n\+\+\+ ).*\n)*)", patch, re.MULTILINE):
        yield from (f"{file}\n{hunk.rstrip()}" for hunk in re.split(r"^@@.*\n", hunks, flags=re.MULTILINE)[1:])


def _results(report: dict[str, Any]) -> Iterator[str]:
    results = [(run["blender"], result) for run in report["runs"] for result in run["results"]]
    if report["interrupted"] or all(result["status"] == "skip" for _, result in results):
        raise NoResultError("it checked nothing")
    for blender, result in results:
        step = f"{blender} {result['witness']}"
        if result["status"] in ("error", "crash", "timeout"):
            raise NoResultError(f"{step}: {result['status']}: {result['message']}")
        yield f"{step}: {result['status']} {result['message']}"
        yield from (f"{step}: fault: {each}" for each in result["faults"])
        yield from (f"{step}: warning: {each}" for each in result["warnings"])
    yield from (*report["notes"], *report["gaps"], *report["left_out"])


def _without_accidents(text: str, source: Path) -> str:
    """Less what differs between two runs of one commit: temporary folders and addresses."""
    temporary = re.escape(f"{tempfile.gettempdir()}{os.sep}") + r"[^\s/\\]+"
    return re.sub(r"\b0x[0-9a-fA-F]{6,}", "0x...", re.sub(temporary, "TMP", text.replace(str(source), "witness")))


def find_addons(folder: Path | None, names: list[str]) -> list[Path]:
    if folder is None:  # The oldest release's have the most to port.
        environment = blenders.only_one(str(RELEASES[0])).program.parent.parent
        folder = next(environment.glob("**/bpy/*/scripts/addons_core"))
    found = {
        each.name.removesuffix(".py"): each
        for each in sorted(folder.resolve().glob("[!._]*"))
        if each.suffix == ".py" or any(each.rglob("*.py"))
    }
    if not found:
        raise UsageError(f"{folder} holds no add-on")
    if unknown := [name for name in names if name not in found]:
        raise UsageError(f"{folder} has no {', '.join(unknown)}; it has {', '.join(found)}")
    return [found[name] for name in names or found]


def compare(sides: list[Side], words: list[str], addon: Path, fresh: bool) -> str:
    """Prints what came and went, and returns the verdict."""
    outputs = []
    for side in sides:
        try:
            outputs.append(Counter(side.output(words, addon, fresh)))
        except NoResultError as error:
            print(f"{addon.name}, {words[0]}: no result from {side.name}: {error}\n", flush=True)
            return "without a result"
    old, new = outputs
    if old == new:
        return "same"
    print(f"{addon.name}, {words[0]}:")
    changes = [(entry, sign) for sign, entries in (("-", old - new), ("+", new - old)) for entry in entries.elements()]
    for entry, sign in sorted(changes, key=lambda change: change[0].partition(": ")[0]):
        print(sign, entry.replace("\n", "\n    "))
    print(flush=True)
    return "different"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("old", metavar="OLD", help="a commit")
    add("new", metavar="NEW", nargs="?", help="a commit (default: the working tree)")
    add("--command", action="append", choices=COMMANDS, help="run only this one (repeatable)")
    add("--addons", type=Path, metavar="FOLDER", help="a folder of add-ons (default: the oldest wheel's own)")
    add("--only", action="append", default=[], metavar="NAME", help="only this add-on of the folder (repeatable)")
    add("--blender", action="append", help="for check-addon (repeatable; default: the oldest wheel)")
    add("--operators", action="store_true", help="have check-addon call the operators too")
    add("--fresh", action="store_true", help="run both sides again, whatever is cached")
    arguments = parser.parse_args()
    check_flags = [f"--blender={each}" for each in arguments.blender or [str(RELEASES[0])]]
    if arguments.operators:
        check_flags.append("--operators")
    flags = {"lint": [], "port": ["--diff"], "check-addon": check_flags}
    with tempfile.TemporaryDirectory() as scratch:
        try:
            addons = find_addons(arguments.addons, arguments.only)
            sides = [Side(commit, Path(scratch).resolve()) for commit in (arguments.old, arguments.new)]
        except UsageError as error:
            parser.error(str(error))
        verdicts = Counter(
            compare(sides, [command, *flags[command]], addon, arguments.fresh)
            for command in arguments.command or COMMANDS
            for addon in addons
        )
    print(f"From {sides[0].name} to {sides[1].name}:", ", ".join(f"{n} {verdict}" for verdict, n in verdicts.items()))
    return 2 if verdicts["without a result"] else 1 if verdicts["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
