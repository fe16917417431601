"""Writing a port into a person's files, a copy to try it on, and the licence that a manifest gets."""

import os
import sys

import pytest
from support import call, write_files

from witness.core.errors import UsageError
from witness.port import writing
from witness.port.licence import licences_of
from witness.port.staging import staged_copy
from witness.port.writing import Revision

OLD = {"__init__.py": b"from . import ops\n", "ops.py": b"X = 1\n"}
NEW = {
    "blender_manifest.toml": b"",
    "__init__.py": b"from .blender_compat import A\nfrom . import ops\n",
    "ops.py": b"from .blender_compat import A as X\n",
    "blender_compat.py": b"A = 1\n",
}


@pytest.fixture
def tool(tmp_path, monkeypatch):
    monkeypatch.setenv("WITNESS_CACHE", str(tmp_path / "cache"))
    return write_files(tmp_path / "tool", OLD)


def revisions(tool):
    return {tool / name: Revision(OLD.get(name), new) for name, new in NEW.items()}


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.is_file()}


def after_each_write(monkeypatch, tool, act):
    replace = os.replace

    def replace_and_act(source, target):
        replace(source, target)
        if target.parent == tool.resolve():
            act(target.name)

    monkeypatch.setattr(os, "replace", replace_and_act)


def test_the_addon_imports_after_every_single_write(tool, monkeypatch):
    seen = []

    def load(name):
        seen.append((name, call([sys.executable, "-B", "-c", "import tool"], cwd=tool.parent).returncode))

    after_each_write(monkeypatch, tool, load)
    writing.write(revisions(tool))
    assert seen == [("blender_compat.py", 0), ("__init__.py", 0), ("ops.py", 0), ("blender_manifest.toml", 0)]
    assert contents(tool) == NEW


@pytest.mark.parametrize("name", ["ops.py", "blender_manifest.toml"])
@pytest.mark.parametrize("is_while_writing", [False, True])
def test_a_file_that_was_saved_meanwhile_is_not_overwritten(name, is_while_writing, tool, monkeypatch):
    if is_while_writing:
        after_each_write(monkeypatch, tool, lambda _: (tool / name).write_bytes(b"# Mine.\n"))
    else:
        (tool / name).write_bytes(b"# Mine.\n")
    with pytest.raises(UsageError, match=f"{name} has changed"):
        writing.write(revisions(tool))
    assert contents(tool) == OLD | {name: b"# Mine.\n"}


@pytest.mark.parametrize("is_edited", [False, True])
def test_an_interrupt_puts_back_all_but_an_edit_and_what_that_imports(is_edited, tool, monkeypatch):
    edited = NEW["__init__.py"] + b"# Mine.\n"

    def interrupt(name):
        if (tool / "ops.py").read_bytes() == NEW["ops.py"]:
            if is_edited:
                (tool / "__init__.py").write_bytes(edited)
            raise KeyboardInterrupt

    after_each_write(monkeypatch, tool, interrupt)
    with pytest.raises(UsageError if is_edited else KeyboardInterrupt):
        writing.write(revisions(tool))
    assert contents(tool) == (OLD | {"__init__.py": edited, "blender_compat.py": b"A = 1\n"} if is_edited else OLD)


@pytest.mark.posix("links for every user")
def test_a_staged_copy_has_the_port_and_no_way_back_to_the_original(tool):
    (tool / "ops.py").rename(elsewhere := tool.parent / "ops.py")
    (tool / "ops.py").symlink_to(elsewhere)
    (tool / "loop").symlink_to(tool)
    with pytest.raises(UsageError) as refusal, staged_copy(tool, revisions(tool)) as copy:
        assert (copy.path.name, contents(copy.path)) == ("tool", NEW)
        (copy.path / "ops.py").write_bytes(b"")
        raise UsageError(f"{copy.path / 'ops.py'}:1")
    assert (str(refusal.value), contents(tool), copy.path.exists()) == (f"{tool.resolve()}/ops.py:1", OLD, False)


NOTICE = "# under the terms of the GNU {}General Public License as\n# published by the Free Software Foundation; {}\n"
LATER = "either version {} of the\n# License, or (at your option) any later version."
FULL_TEXT = "GNU GENERAL PUBLIC LICENSE\n Version 3, 29 June 2007\n" + NOTICE.format("", LATER.format(3))


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"__init__.py": NOTICE.format("", LATER.format(3)), "LICENSE": FULL_TEXT}, ["GPL-3.0-or-later"]),
        ({"__init__.py": NOTICE.format("", LATER.format(2))}, ["GPL-2.0-or-later"]),
        ({"__init__.py": NOTICE.format("", "version 2 of the License.")}, ["GPL-2.0-only"]),
        ({"__init__.py": NOTICE.format("Affero ", LATER.format(3))}, ["AGPL-3.0-or-later"]),
        ({"__init__.py": NOTICE.format("Lesser ", LATER.format(2.1))}, ["LGPL-2.1-or-later"]),
        ({"__init__.py": "# SPDX-License-Identifier: MIT AND Apache-2.0\nimport bpy"}, ["MIT", "Apache-2.0"]),
        ({"__init__.py": "# SPDX-License-Identifier: MIT OR Apache-2.0"}, ["MIT OR Apache-2.0"]),
        ({"LICENSE.txt": FULL_TEXT}, ["GPL-3.0"]),
        ({"LICENSE": "MIT License\n"}, ["MIT"]),
        ({"LICENSE": "All rights reserved."}, ["NOASSERTION"]),
        ({"vendor/six.py": "# SPDX-License-Identifier: MIT"}, ["NOASSERTION"]),
    ],
)
def test_the_licence_is_the_one_that_the_addon_states(files, wanted, tool):
    licences, notes = licences_of(write_files(tool, files), "")
    said = " ".join(notes)
    assert licences == [f"SPDX:{each}" for each in wanted]
    assert ("Extensions Platform" in said) == (wanted != ["GPL-3.0-or-later"])
    assert ("cannot be told" in said) == (wanted == ["NOASSERTION"])
    assert ("does not list" in said) == ("vendor/six.py" in files)
