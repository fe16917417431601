"""What a checkout offers, as JSON: surface.py CHECKOUT OUTPUT [EARLIER_SURFACE]. It runs in a `bpy` wheel.

Given an earlier surface, it looks up that one's Python names, wherever they now lead, in place of listing its own.
"""

import argparse
import importlib
import inspect
import json
import os
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

Entries = Iterator[tuple[str, Any]]

_PYTHON = "python "
# Not imported, since `witness` here is the release, which may have no such file.
_documented = runpy.run_path(str(Path(__file__).with_name("documented.py")))


def commands() -> Entries:
    from witness.cli.invocation import Parser
    from witness.cli.main import COMMANDS

    for name, (module, _) in COMMANDS.items():
        parser = Parser()
        importlib.import_module(f"witness.cli.commands.{module}").configure(parser)
        yield from _arguments(f"command {name}", parser)


def _arguments(command: str, parser: argparse.ArgumentParser) -> Entries:
    actions = [action for action in parser._actions if action.dest != "help"]
    yield command, {"requires": [(each.option_strings or ["positional"])[0] for each in actions if _is_needed(each)]}
    for place, action in enumerate((each for each in actions if not each.option_strings), 1):
        yield f"{command} argument {place}", _values_of(action)
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from _arguments(f"{command} {name}", inner)
    for action in actions:
        yield from ((f"{command} {flag}", _values_of(action)) for flag in action.option_strings)


def _is_needed(action: argparse.Action) -> bool:
    return action.required and action.nargs not in ("*", "?")


def _values_of(action: argparse.Action) -> dict[str, Any]:
    counts: dict[Any, list[str]] = {
        0: ["none"],
        "?": ["none", "one"],
        "+": ["one", "many"],
        "*": ["none", "one", "many"],
    }
    return {"takes": counts.get(action.nargs, ["one"])} | ({"choices": [*action.choices]} if action.choices else {})


def gate_codes() -> Entries:
    from witness.core.discovery import describe_files, witness_files
    from witness.core.paths import CATALOGUE_FOLDER

    for info in describe_files(witness_files(CATALOGUE_FOLDER)):
        assert not info.problem, info.problem
        yield f"witness {info.name}", {gate.name: gate.code for gate in info.gates}


def operators() -> Entries:
    """A witness's flags are its operator's properties. The preferences are here since Blender stores them by name."""
    importlib.import_module("witness").register()
    for family in (name for name in dir(bpy.ops) if name.startswith("witness")):
        for name in dir(getattr(bpy.ops, family)):
            yield from _properties(f"operator {family}.{name}", getattr(getattr(bpy.ops, family), name).get_rna_type())
    preferences = importlib.import_module("witness.props.preferences").WitnessPreferences
    yield from _properties("preferences", preferences.bl_rna)
    yield from _properties("window_manager.witness", bpy.context.window_manager.witness.bl_rna)


def _properties(owner: str, struct: Any) -> Entries:
    yield owner, {}
    for each in (each for each in struct.properties if each.is_runtime):
        facts: dict[str, Any] = {"type": each.type}
        if each.type == "ENUM" and each.enum_items:
            facts["choices"] = each.enum_items.keys()
        elif each.type in ("INT", "FLOAT"):
            facts["range"] = [float(f"{end:.6g}") for end in (each.hard_min, each.hard_max)]
        elif each.type in ("POINTER", "COLLECTION") and not isinstance(each.fixed_type, bpy.types.ID):
            yield from _properties(f"{owner} {each.identifier}", each.fixed_type)
        yield f"{owner} {each.identifier}", facts


def python_entries(names: list[str]) -> Entries:
    for name in names:
        try:
            value = _documented["resolve"](name)
        except (ImportError, AttributeError):
            continue
        is_ours = callable(value) and str(getattr(value, "__module__", "")).startswith("witness")
        yield _PYTHON + name, _signature(value) if is_ours else {}


def _signature(function: Any) -> dict[str, Any]:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # An exception, which takes what its base takes.
        return {}
    stars: dict[Any, str] = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    named = [each for each in parameters if each.kind not in stars]
    return {
        "positional": [each.name for each in named if each.kind is not each.KEYWORD_ONLY],
        "takes": [stars.get(each.kind, each.name) for each in parameters if each.kind >= each.VAR_POSITIONAL]
        + [each.name for each in named if each.kind is each.POSITIONAL_OR_KEYWORD],
        "requires": [each.name for each in named if each.default is each.empty],
    }


def main(checkout: str, output: str, earlier: str = "") -> None:
    runpy.run_path(os.path.join(checkout, "__main__.py"))["load_package"]()
    if earlier:
        names = [key.removeprefix(_PYTHON) for key in json.loads(Path(earlier).read_bytes()) if key.startswith(_PYTHON)]
    else:
        names = _documented["names"](Path(checkout))
    entries = dict([*commands(), *gate_codes(), *operators(), *python_entries(names)])
    lines = (f"{json.dumps(key)}: {json.dumps(facts)}" for key, facts in entries.items())
    Path(output).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)  # A wheel can hang as the interpreter exits.
