"""`witness guides`"""

import argparse
from pathlib import Path

from ...api_record.masks import EVERY, spans, target_mask
from ...guides.exporting import FORMATS, export
from ...guides.guide import all_guides, find_guide
from ...guides.narrowing import narrowed
from ...guides.snippets import all_snippets, find_snippet
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    actions.add_parser("list", help="name the guides and the snippets")
    show = actions.add_parser("show", help="print a guide as Markdown")
    show.add_argument("name", metavar="NAME")
    snippet = actions.add_parser("snippet", help="print a recipe to paste")
    snippet.add_argument("name", metavar="NAME")
    exporter = actions.add_parser("export", help="write the guides or the lint rules for a coding assistant")
    exporter.add_argument(
        "--format", required=True, choices=FORMATS, help="Agent Skills, Cursor rules, or a block in AGENTS.md"
    )
    exporter.add_argument(
        "folder", type=Path, metavar="DIR", help="such as .claude/skills, .cursor/rules, or the project's root"
    )
    for each in (show, snippet, exporter):
        each.add_argument("--target", metavar="RANGE", help=f"keep only what these need (default: {spans(EVERY)})")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    if arguments.action in (None, "list"):
        _list()
        return 0
    target = EVERY if arguments.target is None else target_mask(arguments.target)
    if arguments.action == "show":
        print(find_guide(arguments.name).text(target), end="")
    elif arguments.action == "snippet":
        print(narrowed(find_snippet(arguments.name).source, target), end="")
    else:
        _report(export(arguments.format, arguments.folder, target), target)
    return 0


def _list() -> None:
    guides = {name: guide.description.partition(" Use ")[0] for name, guide in all_guides().items()}
    snippets = {name: snippet.summary for name, snippet in all_snippets().items()}
    width = max(map(len, [*guides, *snippets]))
    for heading, rows in (("Guides (guides show NAME)", guides), ("\nSnippets (guides snippet NAME)", snippets)):
        print(heading)
        for name, summary in rows.items():
            print(f"  {name:<{width}}  {summary}")


def _report(changes: dict[Path, str], target: int) -> None:
    for path, change in changes.items():
        if change != "unchanged":
            print(f"{'Wrote' if change == 'written' else 'Removed'} {path}")
    if set(changes.values()) == {"unchanged"}:
        print(f"Already up to date for Blender {spans(target)}")
