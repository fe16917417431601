"""Which releases Blender publishes a `bpy` wheel of, for this machine."""

import platform

from ..core.versions import Version, VersionRange

_OLDEST_GLIBC = (2, 28)
# By system and processor, as the package index lists them. On ARM, Windows also runs the x64 wheels.
_WHEELS = {
    ("Linux", "x86_64"): VersionRange(),
    ("Windows", "AMD64"): VersionRange(),
    ("Windows", "ARM64"): VersionRange(),
    ("Darwin", "arm64"): VersionRange(),
    ("Darwin", "x86_64"): VersionRange("<5.0"),
}


def releases() -> list[Version]:
    versions = _WHEELS.get((platform.system(), platform.machine()))
    return versions.releases() if versions and not _lacks_glibc() else []


def name() -> str:
    system = "macOS" if platform.system() == "Darwin" else platform.system()
    return f"{system} on {platform.machine()}" + (" without glibc 2.28" if _lacks_glibc() else "")


def _lacks_glibc() -> bool:
    if platform.system() != "Linux":
        return False
    library, version = platform.libc_ver()
    return library != "glibc" or Version(version) < _OLDEST_GLIBC
