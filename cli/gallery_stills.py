"""Bringing a site's stills up to date: keep, copy the committed one, or render."""

import functools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..core.description import WitnessInfo
from ..core.launch import Blender
from ..core.results import Status
from ..core.text import printable
from ..core.versions import DEFAULT_RELEASE, Version, VersionRange
from ..reports.gallery.entries import is_built_in
from ..reports.gallery.folder import SiteFolder
from ..reports.gallery.sources import still_digest
from ..reports.gallery.stills import COMMITTED, DIGESTS, Still, digests_file, still_name, stills_in
from ..reports.wording import cause
from ..runner.checks import Request
from ..runner.protocol import Reply
from .context import Context


class SiteStills:
    """`held` is what the site has, by witness. A still whose source has changed stays until it is redrawn."""

    def __init__(self, folder: SiteFolder, infos: Sequence[WitnessInfo], redraw: bool) -> None:
        self.held: dict[str, Still] = {}
        self._folder = folder
        self._digests = {info.name: still_digest(Path(info.path)) for info in infos if info.still}
        self._due: list[WitnessInfo] = []
        self._fates: dict[str, str] = {}
        self._answered = 0
        earlier, committed = stills_in(folder.path), stills_in(COMMITTED)
        for info in (info for info in infos if info.still):
            options = [earlier.get(info.name), committed.get(info.name) if is_built_in(info) else None]
            found = [still for still in options if still]
            current = [still for still in found if still.digest == self._digests[info.name]]
            if found:
                self.held[info.name] = (current or found)[0]
            if redraw or not current:
                self._due.append(info)
            self._fates[info.name] = "unchanged" if current else "out of date" if found else "missing"
        self._store(list(self.held))

    def draw(self, context: Context) -> bool:
        """Render what is due, with progress, and return whether none failed. Each is stored as it arrives."""
        if not self._due:
            return True
        pool, tickets = context.pool, []
        scratch = pool.new_folder("stills")
        blenders = dict(zip(context.blenders, pool.versions(context.blenders), strict=True))
        for info in self._due:
            request = Request(info, still=scratch / f"{info.name}.webp")
            job = request.check_job(context.conditions)
            tickets.append(pool.submit(_best_for(info, blenders), job, functools.partial(self._take, request)))
        pool.wait(tickets)
        return "failed" not in self._fates.values()

    def summary(self) -> str:
        return ", ".join(f"{count} {fate}" for fate, count in Counter(self._fates.values()).items()) or "none"

    def _take(self, request: Request, reply: Reply) -> None:
        name, result = request.info.name, request.result_from(reply)
        if result.status is Status.PASS and request.still and request.still.exists():
            self.held[name] = Still(request.still, self._digests[name])
            fate, remark = "drawn", f"{result.seconds:.1f} s"
        else:
            self.held.pop(name, None)  # The picture of code that no longer passes proves nothing.
            fate, remark = (
                "skipped" if result.status is Status.SKIP else "failed",
                "; ".join(map(str, result.faults)) or cause(result),
            )
        self._store([name] if name in self.held else [])
        self._fates[name] = fate
        self._answered += 1
        total = len(self._due)
        print(printable(f"[{self._answered:>{len(str(total))}}/{total}] {fate:<7} {name}  ({remark})"), flush=True)

    def _store(self, names: Sequence[str]) -> None:
        pictures = {still_name(name): self.held[name].path.read_bytes() for name in names}
        self._folder.write({**pictures, DIGESTS: digests_file(self.held)})


def _best_for(info: WitnessInfo, blenders: dict[Blender, Version]) -> Blender:
    """One that has the witness's feature: the default release, which the stills are tuned on, or else the newest."""

    def merit(blender: Blender) -> tuple[bool, bool, Version]:
        version = blenders[blender]
        return version in VersionRange(info.versions), version.release == DEFAULT_RELEASE, version

    return max(blenders, key=merit)
