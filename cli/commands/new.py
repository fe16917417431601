"""`witness new`"""

import argparse
import keyword
import os
import re
import unicodedata
from pathlib import Path

from ...core.discovery import project_files
from ...core.errors import UsageError, suggestion
from ...core.paths import PACKAGE_ROOT, product_version, require_writable
from ...reports.commands import quoted
from ..invocation import Invocation, Parser

_TEMPLATES = PACKAGE_ROOT / "templates"
# The words of the command to try first, with {} for the new folder.
_KINDS = {
    "witness": ("run", "{}"),
    "addon": ("check-addon", "{}"),
    "batch": ("try", "{}/export_gltf.py", "--", "scene.blend", "--out", "exported"),
    "pipeline": ("try", "{}/prepare_asset.py", "--verbose", "--", "--help"),
}
# Of the id, so that an operator's name stays within Blender's 63 characters.
_LONGEST_NAME = 40
# In the add-on's workflow. No account can have this name, so left as it is, it runs nobody's code.
_NO_REPOSITORY = "<owner>/<name>"
_ACTION = f"{_NO_REPOSITORY}@<ref>"


def configure(parser: Parser) -> None:
    parser.add_argument("kind", metavar="KIND", help=", ".join(_KINDS))
    parser.add_argument("folder", type=Path, metavar="DIR", help="where the files go; none is ever overwritten")
    parser.add_argument("--name", help="of the witness or the add-on (default: the folder's)")
    parser.add_argument("--repository", metavar="OWNER/NAME", help="where Witness lives on GitHub, for an add-on's CI")
    parser.add_argument("--ref", help=f"the tag or commit that an add-on's CI uses (default: v{product_version()})")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    kind, folder = arguments.kind, arguments.folder
    if kind not in _KINDS:
        raise UsageError(f"no template is called {kind!r}{suggestion(kind, _KINDS) or '; choose ' + ', '.join(_KINDS)}")
    spellings = _spellings(arguments.name or folder.resolve().name)
    if kind != "addon" and (arguments.repository, arguments.ref) != (None, None):
        raise UsageError("--repository and --ref go with `new addon`, the only template that has a workflow")
    action = f"{_repository(arguments.repository)}@{_ref(arguments.ref)}"

    def renamed(text: str) -> str:
        return re.sub("|".join(spellings), lambda match: spellings[match[0]], text)

    files = {}
    for source in project_files(_TEMPLATES / kind):
        # Neither the extension's zip nor a wheel takes a file whose name starts with a dot.
        relative = re.sub(r"(^|/)dot-", r"\1.", source.relative_to(_TEMPLATES / kind).as_posix())
        files[folder / renamed(relative)] = renamed(source.read_text("utf-8")).replace(_ACTION, action)
    for path in files:
        if os.path.lexists(path):
            raise UsageError(f"{path} exists, and nothing was written; choose another folder or --name")
        require_writable(path)
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "x", encoding="utf-8", newline="\n") as file:
            file.write(text)
        print(f"Wrote {path}")
    for path in (path for path, text in files.items() if _NO_REPOSITORY in text):
        print(f"\nNo --repository was given: in {path}, replace {_NO_REPOSITORY} with where Witness lives on GitHub.")
    place = os.path.join(os.curdir, folder) if kind == "witness" else folder
    print(f"\nNext: {quoted([*invocation.program, *(word.format(place) for word in _KINDS[kind])])}")
    return 0


def _repository(address: str | None) -> str:
    """OWNER/NAME, also from the address that a browser or `git clone` has."""
    if address is None:
        return _NO_REPOSITORY
    host = r"(?:(?:https://|ssh://)?(?:git@|www\.)?github\.com[/:])?"
    if match := re.fullmatch(rf"{host}(\w[\w-]*/(?!\.+/?$)[\w.-]+?)(?:\.git)?/?", address, re.ASCII):
        return match[1]
    raise UsageError(f"--repository takes OWNER/NAME or a repository's address on github.com, not {address!r}")


def _ref(ref: str | None) -> str:
    if ref is not None and (".." in ref or not re.fullmatch(r"\w[\w.+-]*(/[\w.+-]+)*", ref, re.ASCII)):
        raise UsageError(f"--ref takes a tag, a branch or a commit, not {ref!r}")
    return ref or f"v{product_version()}"


def _spellings(name: str) -> dict[str, str]:
    """From each way that the templates spell their placeholder to that spelling of the name."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower()[:_LONGEST_NAME]) or ["project"]
    # A name that is no identifier, or that would shadow one which the templates import.
    taken = ("witness", "gate", "param", "falsifier", "readings", "none", "true", "false", "bpy")
    if words[0][0].isdigit() or keyword.iskeyword("_".join(words)) or "_".join(words) in taken:
        words.insert(0, "my")
    titled = [word.capitalize() for word in words]
    return {
        "my_project": "_".join(words),
        "my-project": "-".join(words),
        "MY_PROJECT": "_".join(words).upper(),
        "MyProject": "".join(titled),
        "My Project": " ".join(titled),
    }
