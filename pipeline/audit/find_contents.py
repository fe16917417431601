"""The finders for textures, names and budgets, and for what only the file could tell."""

from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from ..loading import images_in, is_missing, nodes_of, size_of
from ..roles import COLLIDER, RENDER, SOCKET, Role, godot_surprise, is_default_name
from .asset import Asset
from .subject import Hit, Hits


def non_finite_in_file(asset: Asset) -> Hits:
    yield None, Hit(asset.source.non_finite_vertices, detail="in the file; the importer gave them a made-up place")


def loose_in_file(asset: Asset) -> Hits:
    yield None, Hit(asset.source.unused_vertices, detail="in the file; the importer left them out")


def discarded_faces(asset: Asset) -> Hits:
    yield None, Hit(asset.source.discarded_faces)


def missing_uvs(asset: Asset) -> Hits:
    """Only a mild case where no texture reads them, and none where the vertices carry the colour."""
    for subject in asset.subjects:
        mesh = subject.mesh
        if subject.role.kind == RENDER and len(mesh.polygons) and not mesh.uv_layers and asset.source.holds_uvs:
            if any(map(_reads_uvs, subject.used_materials)):
                yield subject, Hit(1, detail="its material has a texture")
            elif not mesh.color_attributes:
                yield subject, Hit(1, mild=True)


def missing_textures(asset: Asset) -> Hits:
    """What the file itself says is missing comes first, since an importer may drop such a texture."""
    if named := asset.source.missing_textures:
        yield None, Hit(len(named), detail=_listed(list(named)))
    if libraries := list(asset.source.missing_libraries):
        yield None, Hit(len(libraries), detail=f"the material library {_listed(libraries)}", mild=True)
    if undefined := list(asset.source.undefined_materials):
        yield None, Hit(len(undefined), detail=f"no material library defines {_listed(undefined)}", mild=True)
    known = {PureWindowsPath(name).name for name in named}
    for subject, images in _images(asset):
        paths = [image.filepath or image.name for image in images if is_missing(image)]
        paths = [path for path in paths if PureWindowsPath(path).name not in known]
        yield subject, Hit(len(paths), detail=_listed(paths))
    # All that the USD importer leaves of a texture that it cannot find.
    bare = [f"an image node of {each.name} is empty" for each in asset.materials if not named and _has_bare_node(each)]
    yield None, Hit(len(bare), detail=_listed(bare))


def oversized_textures(asset: Asset) -> Hits:
    most = asset.profile.limits.max_texture
    for subject, images in _images(asset):
        sizes = {image.name: size_of(image) for image in images}
        large = [f"{name} is {size[0]} x {size[1]}" for name, size in sizes.items() if max(size) > most]
        yield subject, Hit(len(large), detail=f"{_listed(large)}, and the limit is {most}")


def default_names(asset: Asset) -> Hits:
    seen: set[Any] = set()
    for subject in asset.subjects:
        names = [subject.obj.name] if subject.role.kind == RENDER and is_default_name(subject.role.base) else []
        fresh = [material for material in subject.used_materials if material not in seen]
        names += [f"material {material.name}" for material in fresh if is_default_name(material.name)]
        seen.update(fresh)
        yield subject, Hit(len(names), detail=_listed(names))


def engine_names(asset: Asset) -> Hits:
    if not asset.profile.engine:
        return
    for obj, role in asset.roles.items():
        if surprise := _surprise(asset, obj, role):
            yield obj, Hit(1, detail=surprise)
    for material in asset.materials if asset.profile.engine == "godot" else ():
        if surprise := godot_surprise(material.name, material=True):
            yield None, Hit(1, detail=f"material {material.name}: {surprise}")


def triangle_budget(asset: Asset) -> Hits:
    return _budget(asset.triangles, asset.profile.limits.max_triangles)


def material_budget(asset: Asset) -> Hits:
    return _budget(len(asset.materials), asset.profile.limits.max_materials)


def collider_budget(asset: Asset) -> Hits:
    return _budget(asset.collider_count, asset.profile.limits.max_colliders)


def _budget(count: int, most: int) -> Hits:
    if count > most:
        yield None, Hit(count, detail=f"the budget is {most:,}")


def _surprise(asset: Asset, obj: Any, role: Role) -> str:
    engine, subject = asset.profile.engine, asset.subject_of.get(obj)
    if subject and role.kind == COLLIDER and role.engine != engine and asset.drawn:
        return f"{engine.title()} does not know this name for a collider, and draws it"
    if engine == "godot":
        if subject and role.lod and subject not in asset.drawn:
            return "Godot makes its own LODs, and draws this one together with the finest"
        return godot_surprise(obj.name)
    if engine == "unreal" and role.kind == SOCKET and not obj.name.startswith("SOCKET_"):
        return "Unreal takes only SOCKET_ for a socket"
    if engine == "unreal" and role.engine == engine and asset.drawn:
        wanted = {role.base, role.base.rstrip("0123456789").removesuffix("_")}
        if not any(wanted & {each.obj.name, each.role.base} for each in asset.drawn):
            return "no mesh has the name that follows its prefix, so Unreal cannot pair them"
    return ""


def _images(asset: Asset) -> Iterator[tuple[Any, list[Any]]]:
    """Each image once, with the first mesh that shows it."""
    seen: set[Any] = set()
    for subject in asset.subjects:
        images = [image for image in images_in(subject.used_materials) if image not in seen]
        seen.update(images)
        yield subject, images


def _has_bare_node(material: Any) -> bool:
    nodes = (node for node in nodes_of(material.node_tree) if node.type == "TEX_IMAGE" and not node.image)
    return any(output.is_linked for node in nodes for output in node.outputs)


def _reads_uvs(material: Any) -> bool:
    for node in nodes_of(material.node_tree):
        if node.type == "TEX_IMAGE" and node.image and any(output.is_linked for output in node.outputs):
            links = node.inputs["Vector"].links
            while links and links[0].from_node.type in ("MAPPING", "REROUTE"):
                links = links[0].from_node.inputs[0].links
            if not links or links[0].from_socket.identifier == "UV":
                return True
    return False


def _listed(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
