"""Auditing a file. It replaces the open one, so it is for a worker and never a person's Blender."""

import base64
from pathlib import Path

import bpy

from ...measure.mesh_arrays import MeshArrays
from ...measure.topology import non_finite_vertices
from ..limits import Unreadable, require_count
from ..loading import Model, load
from ..model_files import refusal
from . import declared, picture
from .asset import Asset, Source
from .auditing import locate, summarise
from .findings import Audit
from .profile import Profile


def audit_file(path: Path, profile: Profile, with_picture: bool = False) -> Audit:
    """Raise a UsageError for a file that cannot be read."""
    model = load(path)
    asset = Asset(model.objects + model.hidden_parts, profile, source_of(model))
    try:
        if not any(len(subject.mesh.polygons) for subject in asset.subjects):
            raise Unreadable("has no mesh with faces")
        require_count(asset.triangles, "triangles")
    except Unreadable as cause:
        raise refusal(path, cause) from None
    found = locate(asset, with_repairs=False)
    audit = summarise(asset, found)
    audit.path = str(path)
    if with_picture:
        audit.picture = base64.b64encode(picture.draw(asset, found)).decode()
    return audit


def source_of(model: Model) -> Source:
    suffix = model.file.path.suffix.lower()
    if suffix == ".blend":
        return Source()
    in_file = declared.read(model.file.path)
    kept = [mesh for mesh in bpy.data.meshes if mesh.users]
    # Where an importer does keep such vertices, they are found in the mesh.
    shown = in_file.non_finite_vertices and any(len(non_finite_vertices(MeshArrays.of(mesh))) for mesh in kept)
    return Source(
        split_seams=model.splits_seams,
        file_format=suffix[1:],
        own_pivot=True,
        unit=in_file.unit,
        holds_uvs=suffix != ".stl",
        missing_textures=model.file.missing_textures,
        missing_libraries=model.file.missing_libraries,
        undefined_materials=model.file.undefined_materials,
        non_finite_vertices=0 if shown else in_file.non_finite_vertices,
        unused_vertices=max(in_file.vertices - sum(len(mesh.vertices) for mesh in kept), 0),
        discarded_faces=max(in_file.faces - sum(len(mesh.polygons) for mesh in kept), 0),
    )
