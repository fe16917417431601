from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.grease_pencil_data import new_grease_pencil, read_strokes
from ...idioms.line_art import add_line_art, set_line_width
from ...idioms.objects import create_object, delete_object
from ...idioms.principled_material import principled_material
from ...modeling import scenery
from ...modeling.captions import Caption
from ...modeling.stroke_tubes import stroke_tubes
from ...modeling.studio import Shot
from ...modeling.subjects.lighthouse import lighthouse

EDGE_TYPES = ("use_contour", "use_crease", "use_material", "use_intersection")


class GpLineartContour(Witness):
    """A Line Art modifier draws its source's edges as strokes, which exist only in the evaluated object.

    It needs a camera, a source, a layer, a material and an edge type, and says nothing when one is missing.
    On 4.2 it is a `GP_LINEART` in `grease_pencil_modifiers`; from 4.3 a `LINEART` in `modifiers`.

    The width is `thickness`, in millimetres, up to 4.4, and `radius` from 4.5, which is the whole width in
    metres. 4.5 still takes `thickness` but scales it wrongly, to kilometres. 5.0 removes it.
    """

    tags = ("grease-pencil", "modifiers")
    still = "A striped lighthouse three times: the bare mesh, the mesh inked by Line Art, and the strokes alone."
    width = Param(30, min=1, max=200, help="Width of the lines, in millimetres")
    sides = Param(24, min=12, max=96, help="Sides of the tower")

    inked = Gate("The evaluated object has strokes", above=0)
    on_source = Gate("Every point lies on the source's surface", at_most=1e-5)
    radius = Gate("Every point's radius is half the width", relative=1e-5, watches=AttributeError)
    fewer = Gate("With any one edge type off there are fewer strokes", below=...)
    types_off = Gate("With every edge type off there are none", equals=0)
    sourceless = Gate("Without a source there are none", equals=0)

    no_source = Falsifier("Leave the source object unset", trips=inked)
    no_edge_types = Falsifier("Turn every edge type off", trips=inked)
    depth_offset = Falsifier("Keep the default offset towards the camera", trips=on_source)
    thickness = Falsifier("Set thickness, as up to 4.4", trips=radius, versions=">=4.5")
    early_radius = Falsifier("Set radius before it exists", trips=radius, versions="<4.5")
    half_width = Falsifier("Take radius at its word", trips=radius, versions=">=4.5")
    default_types = Falsifier("Assume that material borders are on by default", trips=fewer)
    keep_intersections = Falsifier("Forget that intersections are an edge type", trips=types_off)
    scene_source = Falsifier("Clear the object while the source is the scene", trips=sourceless)

    def stage(self) -> tuple[Any, ...]:
        tower = lighthouse(self.sides)
        scenery.camera((0, -16, 4.1), (0, 0, 1.85), lens=70)
        ink = create_object("Ink", new_grease_pencil("Ink"))
        modifier = add_line_art(ink, tower)
        if self.no_source:
            modifier.source_object = None
        if self.scene_source:
            modifier.source_type = "SCENE"
        if not self.depth_offset:
            modifier.stroke_depth_offset = 0.0
        if not self.default_types:
            for edge_type in EDGE_TYPES:
                setattr(modifier, edge_type, not self.no_edge_types)

        with self.radius.watching():
            if self.thickness:
                modifier.thickness = self.width
            elif self.early_radius or self.half_width:
                modifier.radius = self.width / 2000
            else:
                set_line_width(modifier, self.width / 1000)
        return tower, ink, modifier

    def measure(self, staged: tuple[Any, ...]) -> Readings:
        tower, ink, modifier = staged
        self.strokes = read_strokes(ink)
        yield self.inked.of(len(self.strokes))
        points = np.concatenate(self.strokes)
        surface = BVHTree.FromObject(tower, bpy.context.evaluated_depsgraph_get())
        yield self.on_source.of([surface.find_nearest(point[:3])[3] for point in points])
        yield self.radius.of(points[:, 3], expected=self.width / 2000)

        def strokes_with(**settings: Any) -> int:
            before = {name: getattr(modifier, name) for name in settings}
            for name, value in settings.items():
                setattr(modifier, name, value)
            count = len(read_strokes(ink))
            for name, value in before.items():
                setattr(modifier, name, value)
            return count

        for edge_type in EDGE_TYPES:
            yield self.fewer.of(strokes_with(**{edge_type: False}), expected=len(self.strokes), label=edge_type)
        turned_off = EDGE_TYPES[:-1] if self.keep_intersections else EDGE_TYPES
        yield self.types_off.of(strokes_with(**dict.fromkeys(turned_off, False)))
        yield self.sourceless.of(strokes_with(source_object=None))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        delete_object(bpy.data.objects["Ink"])
        bare = create_object("Bare", bpy.data.objects["Lighthouse"].data, (-2.4, 0, 0))
        inked = stroke_tubes("Inked", self.strokes, principled_material("Black", (0, 0, 0), specular=0.0))
        alone = stroke_tubes("Alone", self.strokes, principled_material("Chalk", (0.9, 0.9, 0.9), emission=0.5))
        alone.location.x, alone.rotation_euler.z, bare.rotation_euler.z = 2.4, -0.15, 0.15
        captions = [Caption(bare, "Mesh"), Caption(inked, "Inked"), Caption(alone, f"{len(self.strokes)} strokes")]
        return Shot(azimuth=0, elevation=10, captions=captions)
