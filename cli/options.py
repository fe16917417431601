"""Options that several commands share."""

import argparse
import math
from pathlib import Path


def positive_int(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"must be a whole number above 0, not {text!r}")
    return int(text)


def seconds(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 < number <= 1e6:
        raise argparse.ArgumentTypeError(f"must be a number of seconds above 0 and up to 1000000, not {text!r}")
    return number


def add_tags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tag", action="append", default=[], help="only witnesses with this tag (repeatable)")
    parser.add_argument("--skip-tag", action="append", default=[], metavar="TAG", help="leave out this tag")


def add_blenders(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--blender",
        action="append",
        default=[],
        help="an executable, a Python with bpy, a version (4.5) or a range (4.2-5.3); repeatable",
    )


def add_addon(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--addon", type=Path, metavar="PATH", help="enable this add-on (a folder, zip or file) in a throw-away profile"
    )


def add_effort(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--effort", type=float, metavar="N", help="search N times as long for cases; 0 for no search")


def add_window(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--window", action="store_true", help="run in a real window; needs an executable as --blender")


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=positive_int, default=0, metavar="N", help="workers at once (default: cores, to 4)"
    )
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS", help="for each check (default: 120)")
    parser.add_argument("--verbose", "-v", action="store_true", help="show every gate and all of Blender's output")
