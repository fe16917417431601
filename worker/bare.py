"""A faster start for a worker that runs nobody's code, and only reads and writes models."""

import gc
import os
import sys


def trim_start() -> None:
    """Before `bpy` is imported. An executable has done all this by then."""
    if "bpy" in sys.modules:
        return
    # The manager of extensions loads an HTTP stack, in a fifth of the start's time. Blender goes on without it.
    sys.modules["bl_pkg"] = None  # type: ignore[assignment]
    if sys.platform != "win32":  # Few of its libraries' functions are ever called.
        sys.setdlopenflags(os.RTLD_LAZY)
    # BLAS's threads would only spin beside arrays of three columns.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes objects by the hundred thousand, and no garbage.
    gc.set_threshold(200_000)
