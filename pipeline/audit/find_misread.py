"""The finders for what looks right in Blender, and that an exporter or an engine takes otherwise."""

from collections.abc import Callable
from typing import Any

from ...core.text import listed
from .. import lamps, looks
from ..engines import DEFAULT_FORMATS, Target
from ..feeds import MAIN, feeds_of, shown_feeds, source_of
from .asset import Asset
from .subject import Hit, Hits, Subject


def split_outputs(asset: Asset) -> Hits:
    def differs(material: Any, subject: Subject) -> str:
        outputs = map(material.node_tree.get_output_node, ("EEVEE", "CYCLES"))
        return material.name if len({each and source_of(each.inputs["Surface"]) for each in outputs}) > 1 else ""

    return _by_material(asset, differs)


def needless_blend(asset: Asset) -> Hits:
    def is_needless(material: Any, subject: Subject) -> str:
        feed = looks.idle_alpha(material)
        return material.name if feed and feed.cutoff is None else ""

    # The FBX importer links the alpha of every colour texture that has one, whatever the file says.
    return iter(()) if asset.source.file_format == "fbx" else _by_material(asset, is_needless)


def unshown_shading(asset: Asset) -> Hits:
    target = _target(asset)

    def unshown(material: Any, subject: Subject) -> str:
        lost = {
            "sheen": not target.sheen_and_glass and looks.has_sheen(material),
            "glass": not target.sheen_and_glass and looks.glass_clarity(material) > 0,
            "vertex colours": not target.vertex_colours and looks.has_telling_paint(material, [subject.mesh]),
        }
        return f"the {' and '.join(filter(lost.get, lost))} of {material.name}" if any(lost.values()) else ""

    return _by_material(asset, unshown)


def second_uv_texture(asset: Asset) -> Hits:
    def reads_another(material: Any, subject: Subject) -> str:
        others = subject.mesh.uv_layers.keys()[1:]
        feeds = (feed for name, feed in feeds_of(material).items() if name in MAIN and name != "Emission Color")
        return material.name if any(feed.texture and feed.uv_map in others for feed in feeds) else ""

    return iter(()) if _target(asset).second_uvs else _by_material(asset, reads_another)


def turned_texture(asset: Asset) -> Hits:
    def is_turned(material: Any, subject: Subject) -> str:
        feeds = (feed for name, feed in shown_feeds(material).items() if name in MAIN)
        return material.name if any(feed.texture and feed.turned for feed in feeds) else ""

    return iter(()) if _target(asset).turned_textures else _by_material(asset, is_turned)


def blinding_lamp(asset: Asset) -> Hits:
    for obj in lamps.lamps_of(asset.objects) if asset.profile.engine == "godot" else ():
        if (energy := lamps.godot_energy(obj.data, asset.source.file_format)) >= lamps.BLINDING:
            yield obj, Hit(1, detail=f"an energy of {energy:,.0f}")


def root_bones(asset: Asset) -> Hits:
    for rig in asset.objects if asset.profile.engine == "unreal" else ():
        if rig.pose and len(roots := [bone.name for bone in rig.data.bones if bone.parent is None]) > 1:
            yield rig, Hit(len(roots), detail=listed(roots))


def _target(asset: Asset) -> Target:
    """What is not glTF yet is taken to reach the engine in that engine's own format."""
    engine = asset.profile.engine
    if not engine:
        return Target()
    return Target.of(engine, "glb" if asset.source.file_format in ("glb", "gltf") else DEFAULT_FORMATS[engine])


def _by_material(asset: Asset, describe: Callable[[Any, Subject], str]) -> Hits:
    """Each material once, with the first mesh that shows it."""
    seen: set[Any] = set()
    for subject in asset.drawn:
        fresh = [each for each in subject.used_materials if each not in seen and each.node_tree]
        seen.update(fresh)
        found = list(filter(None, (describe(each, subject) for each in fresh)))
        yield subject, Hit(len(found), detail=listed(found))
