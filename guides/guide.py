"""A guide: its source in topics/, and its text for a set of releases. docs/guides.md describes the source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..api_record.masks import mask_of, spans
from ..core.errors import UsageError, suggestion
from ..core.paths import PACKAGE_ROOT
from .including import standalone

_FENCE = re.compile(r"(^```.*?^```\n)", re.MULTILINE | re.DOTALL)
_LIMITED_ITEM = re.compile(r"^- \[([<>=\d][^\]]*)\] (.*\n(?:  .*\n)*)", re.MULTILINE)
_EMPTY_SECTION = re.compile(r"^## .*\n+(?=^## |\Z)", re.MULTILINE)
_PROOF = re.compile(r"\[\[([a-z0-9-]+)\]\]")


@dataclass(frozen=True)
class Guide:
    name: str
    title: str
    description: str  # What it covers, and when to read it.
    body: str

    @property
    def witnesses(self) -> list[str]:
        return sorted(set(_PROOF.findall(_FENCE.sub("", self.body))))

    def text(self, target: int) -> str:
        """Markdown for the releases in the mask, with every example complete."""
        pieces = _FENCE.split(self.body)
        body = "".join((_code if place % 2 else _prose)(piece, target) for place, piece in enumerate(pieces))
        note = f"For Blender {spans(target)}. Each Python example runs as it is."
        if _PROOF.search(_narrow_items(_FENCE.sub("", self.body), target)):
            note += " `witness show NAME` explains a proof, and `witness run NAME` repeats it."
        return f"# {self.title}\n\n{note}\n\n{_EMPTY_SECTION.sub('', body).strip()}\n"


@cache
def all_guides() -> dict[str, Guide]:
    guides = {}
    for path in sorted(Path(__file__).with_name("topics").glob("[a-z]*.md")):
        title, description, body = path.read_text("utf-8").split("\n\n", 2)
        guides[path.stem] = Guide(path.stem, title.removeprefix("# "), " ".join(description.split()), body)
    return guides


def find_guide(name: str) -> Guide:
    guides = all_guides()
    if found := guides.get(name.replace("_", "-")):
        return found
    raise UsageError(f"no guide is called {name!r}{suggestion(name, guides) or '; `witness guides list` names them'}")


def guide_for(witness: str, idiom: str = "", names: Sequence[str] = ()) -> str:
    """The guide that has most to say of these, if any has."""
    marks = [f"[[{witness}]]", f"idioms.{idiom} ", *(name for name in names if "_" in name or "Node" in name)]
    counts = {name: sum(map(guide.body.count, marks)) for name, guide in all_guides().items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ""


def _prose(text: str, target: int) -> str:
    return _PROOF.sub(r"(proof: `\1`)", _narrow_items(text, target))


def _narrow_items(text: str, target: int) -> str:
    def item(match: re.Match[str]) -> str:
        shared = mask_of(match[1]) & target
        if not shared:
            return ""
        return f"- {match[2]}" if shared == target else f"- **{spans(shared)}:** {match[2]}"

    return _LIMITED_ITEM.sub(item, text)


def _code(block: str, target: int) -> str:
    opening, _, code = block.removesuffix("```\n").partition("\n")
    language, _, file = opening.removeprefix("```").partition(" ")
    code = (PACKAGE_ROOT / file).read_text("utf-8") if file else standalone(code, target)
    return f"```{language}\n{code}```\n"
