"""Say which Python this Blender has, for the packages that are to be fetched for it."""

import importlib.metadata
import sys


def run() -> dict[str, str]:
    numpy = next((each.version for each in importlib.metadata.distributions(name="numpy")), "")
    return {"python": f"{sys.version_info.major}.{sys.version_info.minor}", "numpy": numpy}
