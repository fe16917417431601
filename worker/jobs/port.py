"""Work out a port, and write nothing."""

import base64
import os
from pathlib import Path
from typing import Any

from ...lint.paths import options_for
from ...port import writing
from ...port.porting import port_paths


def run(folder: str) -> dict[str, Any]:
    os.chdir(folder)
    ported = port_paths([Path(folder)], 0, options_for([Path(folder)]))
    files = {str(path): (writing.digest(path), base64.b64encode(data).decode()) for path, data in ported.files.items()}
    patch = writing.patch(ported.files).decode("utf-8", "replace")
    return {"files": files, "patch": patch, "mended": len(ported.mended), "left": ported.report.count("error")}
