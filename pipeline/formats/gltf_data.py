"""A glTF file with its data, wherever it keeps that."""

import base64
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...measure.glb import Glb
from .gltf import COMPRESSIONS, read_document


def read_gltf(path: Path, *, with_images: bool = True) -> Glb | None:
    """A .glb or a .gltf with all its buffers and images as one. None if it needs a decompressor."""
    document = read_document(path)
    if COMPRESSIONS.keys() & {*document.get("extensionsRequired", ())}:
        return None

    def content(entry: dict[str, Any]) -> bytes:
        if "uri" not in entry:
            return Glb.read(path).binary
        if entry["uri"].startswith("data:"):
            return base64.b64decode(entry["uri"].partition(",")[2])
        return (path.parent / unquote(entry["uri"])).read_bytes()

    chunks, views = list(map(content, document.get("buffers", ()))), document.setdefault("bufferViews", [])
    for image in document.get("images", ()) if with_images else ():
        if "uri" in image:
            image["bufferView"] = len(views)
            chunks.append(content(image))
            views.append({"buffer": len(chunks) - 1, "byteLength": len(chunks[-1])})
    starts = [0, *accumulate(map(len, chunks))]
    for view in views:
        view["byteOffset"], view["buffer"] = view.get("byteOffset", 0) + starts[view["buffer"]], 0
    return Glb(document, b"".join(chunks))
