from pathlib import Path

from ..core.text import plain as plain
from .formats import obj, ply, usd
from .formats.obj import material_libraries as material_libraries
from .formats.text import require_points as require_points
from .plain_copy import *

require_whole_obj, require_whole_ply, usda_assets = obj.require_whole, ply.require_lines, usd.assets


def obj_faces(path: Path) -> int:
    return obj.counts(path.read_bytes())[0]
