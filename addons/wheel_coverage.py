"""Whether an extension's bundled wheels cover the Python of every Blender that it claims."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from platform import machine

from ..core.versions import PYTHON_OF
from .source import AddonSource

_PLATFORM_TAGS = {
    "windows-x64": r"win_amd64",
    "windows-arm64": r"win_arm64",
    "macos-x64": r"macosx_.*_(x86_64|universal2|intel)",
    "macos-arm64": r"macosx_.*_(arm64|universal2)",
    "linux-x64": r"(many)?linux.*_x86_64",
    "linux-arm64": r"(many)?linux.*_aarch64",
}
_FILE_NAME = re.compile(r"([^-]+)-[^-]+(?:-\d[^-]*)?-([^-]+)-([^-]+)-([^-]+)\.whl")


@dataclass(frozen=True)
class Wheel:
    pythons: list[str]
    abis: list[str]
    platforms: list[str]

    def runs_on(self, python: str) -> bool:
        minor = int(python.partition(".")[2])
        for tag in self.pythons:
            if match := re.fullmatch(r"(py|cp)3(\d*)", tag):
                built_for = int(match[2] or 0)
                onwards = match[1] == "py" or "abi3" in self.abis
                if built_for <= minor if onwards else built_for == minor and {"none", tag} & set(self.abis):
                    return True
        return False

    def installs_on(self, platform: str) -> bool:
        return any(tag == "any" or re.fullmatch(_PLATFORM_TAGS[platform], tag) for tag in self.platforms)


def by_project(listed: Iterable[str]) -> dict[str, list[Wheel]]:
    """Those that are named as a wheel is."""
    wheels = defaultdict(list)
    for match in filter(None, (_FILE_NAME.fullmatch(PurePosixPath(each).name) for each in listed)):
        wheels[match[1].lower()].append(Wheel(*(tags.split(".") for tags in match.groups()[1:])))
    return wheels


def this_platform() -> str:
    """As a manifest spells it."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    return f"{system}-{'arm64' if machine().lower() in ('arm64', 'aarch64') else 'x64'}"


def gaps(addon: AddonSource) -> list[str]:
    """A line for each wheel that is missing, misnamed, or wanting for some Python or platform."""
    manifest = addon.declaration()
    found, present = [], []
    for listed in map(str, manifest.get("wheels", [])):
        if not (addon.root / str(PurePosixPath(listed))).is_file():
            found.append(f"{listed} is listed in the manifest and does not exist")
        elif _FILE_NAME.fullmatch(PurePosixPath(listed).name):
            present.append(listed)
        else:
            found.append(f"{listed} is not named as a wheel is: NAME-VERSION-PYTHON-ABI-PLATFORM.whl")

    blenders_of = defaultdict(list)
    for release in addon.claimed_releases():
        blenders_of[PYTHON_OF[release]].append(str(release))
    declared = [each for each in _PLATFORM_TAGS if each in manifest.get("platforms", ())]
    for project, wheels in by_project(present).items():
        # A project may be needed on one system only, so only the platforms that it has some wheel for count.
        platforms = [each for each in declared or _PLATFORM_TAGS if any(wheel.installs_on(each) for wheel in wheels)]
        for python, blenders in blenders_of.items():
            fitting = [wheel for wheel in wheels if wheel.runs_on(python)]
            wanting = [each for each in platforms if not any(wheel.installs_on(each) for wheel in fitting)]
            if wanting or not fitting:
                where = f" on {', '.join(wanting)}" if fitting else ""
                found.append(f"{project} has no wheel for Python {python}{where} (Blender {', '.join(blenders)})")
    return found
