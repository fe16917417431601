"""What a glTF file says of itself: its size, its extensions and the files that it needs."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from ...measure import glb_container
from ..limits import MAX_BYTES, MAX_ELEMENTS, Unreadable, require_count

LFS_POINTER = b"version https://git-lfs"
COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
    "KHR_texture_basisu": "Basis Universal (KTX2)",
}


def examine(path: Path) -> tuple[tuple[Path, ...], tuple[str, ...], tuple[str, ...]]:
    """The files that it needs, the extensions that it uses, and the textures that are missing."""
    with laid_out_as_gltf():
        document = read_document(path)
        if not str(document["asset"]["version"]).startswith("2."):
            raise Unreadable("is not glTF 2")
        _require_modest(document)
        buffers = [_buffer_file(path, each) for each in document.get("buffers", ()) if _is_external(each)]
        require_count(sum(each.stat().st_size for each in buffers), "bytes", MAX_BYTES)
        images = [unquote(each["uri"]) for each in document.get("images", ()) if _is_external(each)]
        missing = tuple(name for name in images if not _is_present(path.parent / name))
        found = [path.parent / name for name in images if name not in missing]
        return (*buffers, *found), tuple(map(str, document.get("extensionsUsed", ()))), missing


@contextmanager
def laid_out_as_gltf() -> Iterator[None]:
    """What goes wrong in going through a document is the file's fault."""
    try:
        yield
    except (KeyError, IndexError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise Unreadable(f"is damaged: it is not laid out as glTF ({type(error).__name__}: {error})") from None


def read_document(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            head = file.read(len(glb_container.MAGIC))
            is_binary = head == glb_container.MAGIC
            text = glb_container.read_chunk(file, glb_container.JSON) if is_binary else head + file.read()
        return dict(json.loads(text))
    except glb_container.ContainerError as error:
        raise Unreadable(str(error)) from None
    except UnicodeDecodeError as error:
        raise Unreadable(f"is damaged, or was not saved as UTF-8, which glTF requires ({error})") from None
    except ValueError as error:
        raise Unreadable(f"is truncated or damaged: its JSON does not parse ({error})") from None


def has_morph_clips(document: dict[str, Any]) -> bool:
    channels = (each for animation in document.get("animations", ()) for each in animation["channels"])
    return any(each["target"]["path"] == "weights" for each in channels)


def has_parts_on_joints(document: dict[str, Any]) -> bool:
    """Whether a mesh with no skin of its own hangs under a joint of a skin."""
    nodes = document.get("nodes", ())
    pending = [index for skin in document.get("skins", ()) for index in skin.get("joints", ())]
    seen = set(pending)
    while pending:
        node = nodes[pending.pop()]
        if "mesh" in node and "skin" not in node:
            return True
        children = set(node.get("children", ())) - seen
        seen |= children
        pending += children
    return False


def relocated(path: Path, from_folder: Callable[[Path], str]) -> bytes:
    """The plain text for a copy in another folder."""
    document = read_document(path)
    for entry in filter(_is_external, (*document.get("buffers", ()), *document.get("images", ()))):
        entry["uri"] = quote(from_folder(path.parent / unquote(entry["uri"])))
    return json.dumps(document).encode()


def _require_modest(document: dict[str, Any]) -> None:
    """A few bytes can declare billions of vertices, or draw one mesh a million times."""
    counts = [int(accessor["count"]) for accessor in document.get("accessors", ())]
    require_count(max(counts, default=0), "elements in one array", 3 * MAX_ELEMENTS)
    corners = [
        sum(counts[each.get("indices", each["attributes"].get("POSITION", 0))] for each in mesh["primitives"])
        for mesh in document.get("meshes", ())
    ]
    points = [
        sum(counts[each["attributes"].get("POSITION", 0)] for each in mesh["primitives"] if each.get("mode", 4) < 4)
        for mesh in document.get("meshes", ())
    ]
    drawn = loose = 0
    for node in document.get("nodes", ()):
        if "mesh" in node:
            instancing = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
            copies = max((counts[index] for index in instancing.values()), default=1)
            drawn, loose = drawn + corners[node["mesh"]] * copies, loose + points[node["mesh"]] * copies
    require_count(drawn // 3, "triangles")
    require_count(loose, "points and ends of lines")


def _is_external(entry: dict[str, Any]) -> bool:
    return "uri" in entry and not entry["uri"].startswith("data:")


def _is_present(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(len(LFS_POINTER))
    except OSError:
        return False
    return head not in (b"", LFS_POINTER)


def _buffer_file(model: Path, buffer: dict[str, Any]) -> Path:
    name = unquote(buffer["uri"])
    path = model.parent / name
    if not path.is_file():
        raise Unreadable(f"its buffer {name} is missing")
    if path.stat().st_size and not _is_present(path):
        raise Unreadable(f"its buffer {name} is a Git LFS pointer or cannot be read")
    if path.stat().st_size < buffer["byteLength"]:
        raise Unreadable(f"its buffer {name} is truncated: {path.stat().st_size:,} of {buffer['byteLength']:,} bytes")
    return path
