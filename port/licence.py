"""The licence that an add-on states, as SPDX names it. None is ever chosen for it."""

import re
from pathlib import Path

from ..analysis.sources import python_files

PLATFORM_LICENCE = "GPL-3.0-or-later"
_UNKNOWN = "NOASSERTION"  # SPDX's word for a licence that has not been determined.
_NAME = r"\(*[\w.+:-]*[\w+]\)*"
_TAG = re.compile(rf"SPDX-License-Identifier:[ \t]*({_NAME}(?:[ \t]+(?:AND|OR|WITH)[ \t]+{_NAME})*)", re.IGNORECASE)
_GNU = r"GNU (?P<kind>Affero |Lesser |Library |)General Public Licen[sc]e"
_GNU_TITLE = re.compile(rf"{_GNU} Version (?P<version>\d(\.\d)?),? \d* ?\w+ \d{{4}}", re.IGNORECASE)
_GNU_NOTICE = re.compile(
    rf"{_GNU}.{{0,80}}?\b(version |v)(?P<version>\d(\.\d)?)(?P<later>.{{0,60}}?later)?", re.IGNORECASE
)
_WORDINGS = {
    "MIT": r"Permission is hereby granted, free of charge.{0,600}this permission notice shall be|MIT Licen[sc]e",
    "Apache-2.0": r"Apache License,? Version 2\.0",
    "MPL-2.0": r"Mozilla Public License,? (v\.|Version) 2\.0",
}


def licences_of(addon: Path, declared: str) -> tuple[list[str], list[str]]:
    """For the manifest's `license`, and what a person must know of it. `declared` is what `bl_info` says, if anything.

    The add-on's first file decides, then `bl_info`, then a licence file. Its other files may be someone else's.
    """
    entry = addon / "__init__.py" if addon.is_dir() else addon
    declared = declared.removeprefix("SPDX:")
    stated = {entry.name: _stated_in(entry), "bl_info": [declared] if re.fullmatch(_NAME, declared) else []}
    folders = [addon, addon.parent] if (addon.parent / ".git").exists() else [addon]
    texts = [each for folder in folders for each in sorted(folder.glob("*"))] if addon.is_dir() else []
    texts = [each for each in texts if re.match("licen[sc]e|copying", each.name, re.IGNORECASE) and each.is_file()]
    if texts:  # The LGPL comes with the GPL's text beside it, and other pairs may be a choice or may both bind.
        in_texts = sorted({name for each in texts if each.parent == texts[0].parent for name in _stated_in(each)})
        stated[" and ".join(each.name for each in texts if each.parent == texts[0].parent)] = in_texts
    where, names = next(((where, names) for where, names in stated.items() if names), ("", []))
    if addon.is_dir():
        stated |= {each.relative_to(addon).as_posix(): _stated_in(each) for each in python_files(addon)}

    if names:
        notes = [f"The manifest's licence is {' and '.join(names)}, as {where} states."]
    else:
        notes = [f"The add-on's licence cannot be told, so the manifest says {_UNKNOWN}. Put the right one there."]
    families = {_family(name) for name in names}
    others = {
        name: place for place, found in reversed(stated.items()) for name in found if _family(name) not in families
    }
    notes += [f"{place} states the licence {name}, which the manifest does not list." for name, place in others.items()]
    if PLATFORM_LICENCE not in names:
        notes.append(
            f"Blender installs it, but the Extensions Platform takes only an add-on that lists {PLATFORM_LICENCE}. "
            "Whether this one may do so depends on its licence and its authors."
        )
    return [f"SPDX:{name}" for name in names or [_UNKNOWN]], notes


def _stated_in(path: Path) -> list[str]:
    """From `SPDX-License-Identifier: MIT AND Zlib`, from a licence's full text, or from a notice in words."""
    try:
        text = path.read_text("utf-8", "replace")
    except OSError:
        return []
    if tags := _TAG.findall(text):
        # A manifest's list means all of them, so a choice stays one expression.
        parts = ([tag] if re.search(r"(?i)\sOR\s|\(", tag) else re.split(r"(?i)\s+AND\s+", tag) for tag in tags)
        return list(dict.fromkeys(name for names in parts for name in names))
    words = re.sub(r"[\s#*]+", " ", text)
    # The full text ends with a sample notice, which does not say that this work allows later versions.
    if title := _GNU_TITLE.search(words[:1000]):
        return [_gnu_name(title)]
    found = [(each.start(), name) for name, wording in _WORDINGS.items() if (each := re.search(wording, words))]
    if notice := _GNU_NOTICE.search(words):
        found.append((notice.start(), _gnu_name(notice) + ("-or-later" if notice["later"] else "-only")))
    return [min(found)[1]] if found else []


def _gnu_name(found: re.Match[str]) -> str:
    version = found["version"]
    return f"{found['kind'][:1].upper()}GPL-{version if '.' in version else f'{version}.0'}"


def _family(name: str) -> str:
    return name.removesuffix("-or-later").removesuffix("-only")
