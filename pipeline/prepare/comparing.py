"""The gates that hold the output against the input, part by part, as an engine would show the two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

from ...core.text import listed
from .. import clips
from ..engines import Target
from ..formats.gltf_data import read_gltf
from ..judge import drawing, rigging
from ..judge.fine_shading import shading_faults
from ..judge.gltf_scene import GltfReader
from ..judge.images import Images
from ..judge.pictures import Comparison, Worst
from ..judge.places import Places
from ..judge.sameness import look_the_same
from ..judge.scene import REST, WEIGHTED, Moment, Scene
from ..judge.visibility import undrawn_parts
from .blender_scene import BlenderReader
from .keeping import finest_of
from .options import Options
from .problems import misplaced
from .report import PrepareGate, PrepareReport
from .writing import Written

RENDER_DIFFERENCE = 0.1
MOST_HOLES = 0.1
_UNMOVED = 0.2  # Percent of the diagonal, for what was not decimated.
_MOST_DRIFT = 1.5  # Percent of the diagonal, for the same in motion.
_MORPH_CHANGE, _DECIMATED_MORPH_CHANGE = 0.1, 0.5  # Of how far it moves a part.
_LEAST_MORPH = 0.02  # Percent of the diagonal.
_CORNER_SLACK = 3.0
_BACKS_WORTH_A_NOTE = 0.02


@dataclass
class Reference:
    """The input, and how to read an output in the same way. `stance` is the moment at which both are drawn."""

    scene: Scene
    moments: list[Moment]
    stance: Moment
    rate: float
    images: Images
    target: Target

    @classmethod
    def of(
        cls, source: Path | None, objects: Sequence[bpy.types.Object], matrix: Matrix, options: Options
    ) -> "Reference":
        """A glTF `source` is read by the specification, so that a mistake of Blender's importer shows too."""
        render, images = bpy.context.scene.render, Images(options.max_texture)
        rate = render.fps / render.fps_base
        glb = read_gltf(source) if source and source.suffix.lower() in (".glb", ".gltf") else None
        reader: GltfReader | BlenderReader
        if glb is None:
            reader = BlenderReader(objects, [obj for obj in objects if obj.type == "MESH"], matrix)
        else:
            reader = GltfReader(glb, np.array(matrix), rate, finest_of)
        is_static = options.engine == "unreal" and not any(obj.pose for obj in objects)
        asked = () if is_static else options.clips
        moments = [each for each in reader.moments if asked is None or each.clip in asked or not each.clip]
        kept = clips.clips_of(objects)
        # A file's pose at rest is not what an engine shows of a model that has clips.
        stance = next((each for each in moments if each.clip in kept), REST)
        # Blender's importers do not show the pose that a file stores under its clips.
        if stance.clip and REST not in moments and options.file_format == "glb" and not options.draco:
            moments.append(REST)
        scene = reader.scene(moments, stance, images, Target())
        return cls(scene, moments, stance, rate, images, Target.of(options.engine, options.file_format))

    def read(self, file: Written, objects: Sequence[bpy.types.Object], drawn: Sequence[bpy.types.Object]) -> Scene:
        """The finest level of a file that was written. `objects` are its import, for what is not plain glTF."""
        glb = read_gltf(file.path) if file.path.suffix == ".glb" else None
        reader: GltfReader | BlenderReader
        if glb is None:
            reader = BlenderReader(objects, drawn, Matrix())
        else:
            others = {*file.colliders, *(name for name, level in file.levels.items() if level)}
            place = np.array(Matrix.Translation(file.offset))
            reader = GltfReader(glb, place, self.rate, lambda names: set(names) - others)
        return reader.scene(self.moments, self.stance, self.images, self.target)


def compare(
    reference: Reference, output: Scene, reshaped: bool, illustrated: bool, options: Options, report: PrepareReport
) -> Iterator[PrepareGate]:
    """`reshaped` says that LOD0 was decimated, and `illustrated` that the report is to have its pictures."""
    before, target = reference.scene, reference.target
    places = Places(before, output)
    at_rest = worst_gate("places", places.at_rest(_CORNER_SLACK), options.max_error if reshaped else _UNMOVED)
    yield misplaced(at_rest, before, output)
    if before.poses.keys() & output.poses.keys():
        drift = options.max_error if reshaped else _MOST_DRIFT
        worst, moment = places.in_motion(drift)
        yield worst_gate("motion", Worst(worst.value, f"{worst.name} at {moment}" if moment else ""), drift)
    if before.joints.keys() & output.joints.keys() and before.poses:
        yield worst_gate("joints", rigging.stray_joint(before, output, places.diagonal), _MOST_DRIFT)
    if WEIGHTED in before.poses:
        # A morph may go with the detail that it moved, so with as much as decimation took from the shape.
        least, lost = (places.diagonal / 100 * each for each in (_LEAST_MORPH, max(_LEAST_MORPH, at_rest.value / 2)))
        targets = [each for each in before.poses if each.morph >= 0]
        for name, moments in ("rest_weights", [WEIGHTED]), ("morph_shapes", targets):
            worst = rigging.changed_morph(before, output, moments, least, lost)
            yield worst_gate(name, worst, _DECIMATED_MORPH_CHANGE if reshaped else _MORPH_CHANGE)

    is_same = target.back_faces and look_the_same(before, output, places.diagonal)
    colour = holes = Worst()
    if illustrated or not is_same:
        cameras = drawing.Cameras.around(before.points[before.drawn])
        first = drawing.draw(before, cameras, inner_backs=target.back_faces)
        second = first if is_same else drawing.draw(output, cameras, target.back_faces)
        # A colour may be as far from its place as the surface may.
        slide = cameras.pixels(options.max_error / 100 * places.diagonal) if reshaped else 0
        comparison = Comparison(before, first, second, slide, target.back_faces)
        if not is_same:
            colour, holes = comparison.colour(), comparison.holes()
            report.detail_kept = comparison.detail_kept() if reshaped else None
        if (backs := comparison.unseen_backs()).value > _BACKS_WORTH_A_NOTE:
            report.note(
                f"FBX cannot say that a material is double-sided, and {backs.value:.0%} of the model is seen from "
                f"behind, most of all {backs.name}. Switch on two-sided drawing in the engine."
            )
        report.pictures = comparison.sheets() if illustrated else {}
    report.worst_part = colour.name
    yield worst_gate("render", colour, RENDER_DIFFERENCE)
    yield worst_gate("holes", holes, MOST_HOLES)
    for name, faults in ("visible", undrawn_parts(output)), ("shading", shading_faults(before, output)):
        yield PrepareGate(name, len(faults), "== 0", not faults, listed(faults))


def worst_gate(name: str, worst: Worst, bound: float) -> PrepareGate:
    holds = bool(worst.value <= bound)
    return PrepareGate(name, float(f"{worst.value:.6g}"), f"<= {bound:.4g}", holds, "" if holds else worst.name)
