"""`WindowManager.witness_lint`: the Lint panel's range, and each text's latest report. None is saved in a .blend."""

from typing import Any, NamedTuple

import bpy
from bpy.props import EnumProperty, PointerProperty

from ..api_record.masks import EVERY, labels_of
from ..core.versions import RELEASES
from ..lint.findings import Finding, LintReport


class Linted(NamedTuple):
    """`code` is the text as it was, which tells whether the report is still true."""

    code: str
    report: LintReport


reports: dict[int, Linted] = {}  # By the text's session_uid, which outlasts an undo and a new name.


def finding_at(context: Any, index: int) -> Finding | None:
    text = getattr(context, "edit_text", None)
    findings = reports[text.session_uid].report.findings if text and text.session_uid in reports else []
    return findings[index] if index < len(findings) else None


def _forget(settings: Any, context: Any) -> None:
    reports.clear()


def _releases() -> list[tuple[str, str, str]]:
    return [(label, label, f"Blender {label}") for label in labels_of(EVERY)]


class WITNESS_PG_lint(bpy.types.PropertyGroup):
    versions: EnumProperty(
        name="Versions",
        description="The Blenders that the script must run on",
        items=[
            ("project", "Automatic", "Those of the file's settings or manifest; with neither, all that Witness knows"),
            ("running", "This Blender", "Only the version that is running"),
            ("range", "Range", "From one version to another"),
        ],
        update=_forget,
    )
    oldest: EnumProperty(name="From", description="The oldest version", items=_releases(), update=_forget)
    newest: EnumProperty(
        name="To", description="The newest version", items=_releases(), default=str(RELEASES[-1]), update=_forget
    )


def register() -> None:
    bpy.types.WindowManager.witness_lint = PointerProperty(type=WITNESS_PG_lint)


def unregister() -> None:
    del bpy.types.WindowManager.witness_lint
    reports.clear()
