"""From clean parts to their LODs, with the UVs and the bakes that the options and the materials call for."""

import math
from collections.abc import Sequence

import bpy

from ...core.text import listed
from ..engines import Target
from ..feeds import MAIN, feeds_of
from ..loading import images_in, size_of
from . import baking, shaders, textures, unwrapping
from .decimating import decimated
from .holding import hold_shape
from .options import Options
from .parts import Part
from .report import PrepareReport
from .sharing import alike_meshes


def make_levels(parts: Sequence[Part], targets: Sequence[int], options: Options, report: PrepareReport) -> set[int]:
    """Returns the levels that were given more triangles than their target, to keep their shape."""
    sources = [part.source for part in parts]
    materials = list(dict.fromkeys(material for mesh in sources for material in mesh.materials))
    reason = _why_new_uvs(sources, options)
    if reason or options.bake_normals:
        for material in materials:
            shaders.make_principled(material, report)
    if not reason and options.bake_normals and not unwrapping.will_do_for_a_bake(sources):
        reason = "the old ones are missing, overlap or leave the unit square, so no normal map fits them"
    size = _bake_size(materials, options)
    bare = [part for part in parts if not part.source.uv_layers]
    # New UVs are made on the finest level, and the others must then come from that one.
    anew = bool(reason or bare)
    for part, levels in zip(parts, decimated(sources, targets[:1] if anew else targets), strict=True):
        part.levels = levels
    if reason:
        report.note(f"The UVs were made anew: {reason}.")
        unwrapping.unwrap_atlas([part.levels[0] for part in parts], size)
    elif bare:
        report.note(f"These had no UVs, and were unwrapped: {listed(part.name for part in bare)}.")
        unwrapping.unwrap_alike(alike_meshes([part.levels[0] for part in bare]), size)
    if anew and targets[1:]:
        for part, levels in zip(parts, decimated([part.levels[0] for part in parts], targets[1:]), strict=True):
            part.levels += levels
    held = hold_shape(parts, options)
    if reason or options.bake_normals:
        report.bake = baking.bake_parts(parts, size, bool(reason), options.bake_normals, report)
        for material in materials:
            textures.remove_idle_nodes(material)
    if options.lightmap_uv:
        for mesh in (mesh for part in parts for mesh in part.levels):
            if not unwrapping.will_do_for_a_lightmap(mesh):
                unwrapping.unwrap_lightmap(mesh)
    return held


def _why_new_uvs(meshes: Sequence[bpy.types.Mesh], options: Options) -> str:
    target = Target.of(options.engine, options.file_format)
    for mesh in meshes:
        names = [layer.name for layer in mesh.uv_layers]
        for material in mesh.materials:
            for name, feed in feeds_of(material).items():
                index = names.index(feed.uv_map) if feed.uv_map in names else 0
                subject = f"the {name} of {material.name}"
                if feed.is_procedural and name in MAIN:
                    return f"{subject} is procedural, and had to be baked"
                if feed.texture and not names:
                    return f"{subject} is a texture on a mesh without any"
                if feed.texture and index == 1 and options.lightmap_uv:
                    return f"{subject} used the UV map that the lightmap needs"
                if feed.texture and (index or feed.turned) and options.file_format == "fbx" and name in MAIN:
                    return f"{subject} is mapped in a way that FBX cannot say"
                if feed.texture and index and options.engine == "godot" and name in MAIN and name != "Emission Color":
                    return f"{subject} reads a UV map that Godot would not use for it"
                if feed.texture and feed.turned and name in MAIN and not target.turned_textures:
                    return f"{subject} is turned, which the engine would not show"
    return ""


def _bake_size(materials: Sequence[bpy.types.Material], options: Options) -> int:
    """By default as large as the largest texture, from 1024 to 4096."""
    largest = max([1024, *(side for image in images_in(materials) for side in size_of(image))])
    size = options.bake_size or min(2 ** math.ceil(math.log2(largest)), 4096)
    return min(size, options.max_texture or size)
