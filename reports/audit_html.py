"""An audit as one HTML file: for each model its picture, and its findings with what to do about them."""

from collections.abc import Sequence
from pathlib import Path

from ..pipeline.audit.checks import CHECKS, mark_colours
from ..pipeline.audit.findings import Audit, AuditFinding, AuditReport, tally
from ..pipeline.audit.profile import ERROR
from .audit_console import facts, summary
from .matrix import escape

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>
<p>{summary}.</p>
{body}
</main>
</body>
</html>
"""
_LISTED = 5


def render(report: AuditReport) -> str:
    sections = [_section(index, asset, report.strict) for index, asset in enumerate(report.assets)]
    links = [
        f'{_badge(asset, report.strict)} <a href="#asset-{index}">{escape(asset.path)}</a> '
        f"<small>{'' if asset.problem else tally(asset.findings)}</small>"
        for index, asset in enumerate(report.assets)
    ]
    return page("Witness audit", summary(report), links, sections)


def page(title: str, outcome: str, links: Sequence[str], sections: Sequence[str]) -> str:
    """A page with a section for each model, and links to them if there are several. Those two are HTML already."""
    style = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in ("matrix.css", "audit.css"))
    items = "".join(f"<li>{link}</li>" for link in links)
    parts = [f'<nav aria-label="Models"><ul>{items}</ul></nav>'] if len(links) > 1 else []
    return _PAGE.format(title=title, style=style, summary=escape(outcome), body="\n".join([*parts, *sections]))


def _badge(asset: Audit, strict: bool) -> str:
    return f'<b class="{asset.status(strict)}">{asset.status(strict)}</b>'


def _section(index: int, asset: Audit, strict: bool) -> str:
    heading = f'<section id="asset-{index}"><h2>{_badge(asset, strict)} {escape(asset.path)}</h2>'
    if asset.problem:
        return f"{heading}<p>{escape(asset.problem)}</p></section>"
    colours = mark_colours(finding.check for finding in asset.findings if finding.domain)
    by_check: dict[str, list[AuditFinding]] = {}
    for finding in asset.findings:
        by_check.setdefault(finding.check, []).append(finding)
    items = "".join(_item(findings, colours.get(check)) for check, findings in by_check.items())
    marked = "; marked: " + ", ".join(CHECKS[check].many for check in colours) if colours else ""
    figure = (
        f'<figure><img src="data:image/png;base64,{escape(asset.picture)}" width="960" height="480" '
        f'alt="The model from two sides{marked}"><figcaption><small>From the front and above, then from behind and '
        f"below.{' A pale mark is behind the surface.' if colours else ''}</small></figcaption></figure>"
    )
    return (
        f'{heading}<p>{escape(facts(asset))}: {tally(asset.findings)}.</p><div class="asset">'
        f'{figure if asset.picture else ""}<ul class="findings">{items}</ul></div></section>'
    )


def _item(findings: list[AuditFinding], colour: str | None) -> str:
    first = findings[0]
    swatch = f'<span class="swatch" style="background:#{colour}"></span>' if colour else ""
    lines = [f"<div>{escape(finding)}</div>" for finding in findings]
    if rest := lines[_LISTED:]:
        lines[_LISTED:] = [f"<details><summary>{len(rest):,} more</summary>{''.join(rest)}</details>"]
    return (
        f'<li>{swatch}<b>{first.check}</b> <span class="{"fail" if first.severity == ERROR else "skip"}">'
        f"{first.severity}</span>{''.join(lines)}<small>{escape(CHECKS[first.check].advice)}</small></li>"
    )
