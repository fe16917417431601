"""Writes the API record from every release that Witness knows: `python scripts/make_api_record.py [--check]`."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from witness.api_record.masks import EVERY, labels_of
from witness.api_record.record import OPTIONAL_FLAG, RECORD_FILE
from witness.runner import blenders

SCRIPTS = Path(__file__).resolve().parent
Merged = dict[str, dict[tuple[str, ...], int]]


def describe(label: str, folder: Path) -> dict[str, list[list[str]]]:
    target = folder / f"{label}.json"
    command = [str(blenders.resolve([label])[0].program), "-m", "api_probe.describe", str(target)]
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(folder), "PYTHONHASHSEED": "0"}
    done = subprocess.run(
        command, cwd=SCRIPTS, env=environment, capture_output=True, text=True, timeout=600, check=False
    )
    if not target.exists():
        sys.exit(f"Blender {label} did not describe itself (exit {done.returncode}):\n{done.stderr[-3000:]}")
    return json.loads(target.read_text("utf-8"))["facts"]


def merge(folder: Path) -> Merged:
    merged: Merged = defaultdict(lambda: defaultdict(int))
    for place, label in enumerate(labels_of(EVERY)):
        for namespace, facts in describe(label, folder).items():
            for fact in facts:
                merged[namespace][tuple(fact)] |= 1 << place
    drop_constant_facts(merged)
    merged["(index)"] = {("e", "varying", word): EVERY for word in varying_words(merged)}
    return merged


def drop_constant_facts(merged: Merged) -> None:
    """A default is of use only if it changed, and a name in one of Blender's scripts only if it came or went."""
    for facts in merged.values():
        values, script = Counter(fact[1] for fact in facts if fact[0] == "v"), facts.get(("is", "script"))
        for fact, mask in list(facts.items()):
            if (fact[0] == "v" and values[fact[1]] == 1) or (fact[0] == "p" and mask == script):
                del facts[fact]


def varying_words(merged: Merged) -> set[str]:
    """Names that came or went while their owner stayed. A script that tests for one is testing the version."""
    seen: dict[tuple[str, ...], int] = defaultdict(int)  # By the path to a name, the releases that have it.
    for namespace, facts in merged.items():
        if ("is", "script") in facts or namespace == "(constructors)":
            continue
        for (fact, key, *rest), mask in facts.items():
            if key in ("most", "passes") and fact == "e":
                continue
            seen[(namespace,)] |= mask
            if fact in "pfe":
                seen[namespace, key] |= mask
            inner = rest if fact == "e" else re.findall(r"(?:^| )(\w+)", rest[2]) if fact == "f" else []
            for word in inner if "icon" not in key and rest[1:2] != ["doc"] else []:
                seen[namespace, key, word] |= mask
    varying = {path[-1] for path, mask in seen.items() if mask != seen.get(path[:-1], EVERY)}
    # A word that many owners have throughout, such as `name`, says nothing about the version.
    steady = Counter(path[-1] for path, mask in seen.items() if mask == EVERY and len(path) == 2)
    return {word for word in varying if steady[word] < 12 and not re.search(r"[|(\[*]|_[A-Z]T_", word)}


def _line(mask: int, *fields: str) -> str:
    return "\t".join([*fields[:2], "" if mask == EVERY else f"{mask:x}", *fields[2:]]).rstrip("\t")


def render(merged: Merged) -> str:
    """See api_record/record.py for the format."""
    lines = [" ".join(labels_of(EVERY))]
    shared: dict[str, str] = {}
    for namespace, facts in sorted(merged.items()):
        lines.append(f"#{namespace}")
        enums: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for fact, mask in sorted(facts.items()):
            if fact[0] == "e":
                enums[fact[1]][mask].append(fact[2])
            else:
                line = _line(mask, *fact)
                lines.append(line.replace("=:bool", OPTIONAL_FLAG) if fact[0] == "f" else line)
        for key, groups in enums.items():
            items = "\t".join(f"{mask:x}|{'|'.join(names)}" for mask, names in sorted(groups.items(), reverse=True))
            home = shared.setdefault(items, f"{namespace} {key}")
            is_repeat = home != f"{namespace} {key}" and len(home) < len(items)
            lines.append(f"e\t{key}\t{'=' + home if is_repeat else items}")
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if the record is out of date")
    check = parser.parse_args().check
    with tempfile.TemporaryDirectory() as folder:
        content = render(merge(Path(folder))).encode("utf-8")
    if check:
        is_current = RECORD_FILE.read_bytes().replace(b"\r\n", b"\n") == content
        print(f"{RECORD_FILE.name} is {'up to date' if is_current else 'out of date'}")
        return 0 if is_current else 1
    RECORD_FILE.write_bytes(content)
    print(f"{RECORD_FILE.name}: {len(content):,} bytes")
    return 0


if __name__ == "__main__":
    sys.exit(main())
