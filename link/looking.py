"""A picture of the scene: from the viewport, from the camera, or from four sides."""

import base64
import math
import struct
import tempfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from .mailbox import RefusalError

# From the subject towards the eye.
_SIDES = {"front": (0, -1, 0), "right": (1, 0, 0), "top": (0, 0, 1), "three-quarter": (0.62, -0.62, 0.48)}
_NO_SURFACE = ("CAMERA", "LIGHT", "EMPTY", "SPEAKER", "LIGHT_PROBE", "LATTICE")
_SAMPLES = 16


class _Eye(NamedTuple):
    """An orthographic view of a sphere."""

    matrix: Any
    radius: float


def look(view: str = "viewport", size: int = 640) -> dict[str, Any]:
    scene = bpy.context.scene
    if view == "camera" and not (scene.camera and scene.camera.type == "CAMERA"):
        raise RefusalError("The scene has no camera; look from the viewport or the sides.")
    if not bpy.app.background and getattr(bpy.context.area, "type", "") != "VIEW_3D":
        raise RefusalError("No 3D Viewport is open in this Blender; ask the person for one.")
    draw = _rendered if bpy.app.background else _drawn
    if view == "sides":
        tiles = [draw(eye, size // 2, size // 2) for eye in _eyes(list(_SIDES))]
        pixels = np.vstack([np.hstack(tiles[2:]), np.hstack(tiles[:2])])
        shows = "front and right above, top and three-quarter below"
    elif view == "camera":
        render = scene.render
        pixels, shows = draw("camera", *_fitted(render.resolution_x, render.resolution_y, size)), "the scene's camera"
    elif bpy.app.background:
        pixels, shows = draw(_eyes(["three-quarter"])[0], size, size), "three-quarter, since there is no viewport"
    else:
        region = bpy.context.region
        pixels, shows = draw("viewport", *_fitted(region.width, region.height, size)), "the person's viewport"
    return {"shows": shows, "png": base64.b64encode(_png(pixels[::-1, :, :3])).decode()}


def _fitted(width: int, height: int, size: int) -> tuple[int, int]:
    longer = max(width, height)
    return max(width * size // longer, 4), max(height * size // longer, 4)


def _eyes(sides: list[str]) -> list[_Eye]:
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    shown = (each for each in instances if each.object.type not in _NO_SURFACE and _is_drawn(each))
    corners = [each.matrix_world @ Vector(corner) for each in shown for corner in each.object.bound_box]
    points = np.array([each for each in corners if math.isfinite(each.length)] or [(-1, -1, -1), (1, 1, 1)])
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = max(float(np.linalg.norm(points - centre, axis=1).max()), 1e-3) * 1.05
    turns = {side: Vector(_SIDES[side]).normalized() for side in sides}
    turned = {side: each.to_track_quat("Z", "Y").to_matrix().to_4x4() for side, each in turns.items() if side != "top"}
    places = {side: Matrix.Translation(Vector(centre) + each * radius * 2) for side, each in turns.items()}
    return [_Eye(places[side] @ turned.get(side, Matrix()), radius) for side in sides]


def _is_drawn(instance: Any) -> bool:
    return not (bpy.app.background and instance.is_instance and instance.object.original.hide_render)


def _drawn(eye: _Eye | str, width: int, height: int) -> Any:
    """As the viewport shades it. Unlike a screenshot, this is right in the same tick as an edit."""
    import gpu

    context = bpy.context
    depsgraph = context.evaluated_depsgraph_get()
    if isinstance(eye, _Eye):
        view, projection = (
            eye.matrix.inverted(),
            Matrix.Diagonal((1 / eye.radius, 1 / eye.radius, -0.5 / eye.radius, 1)),
        )
        projection[2][3] = -1
    elif eye == "camera":
        camera = context.scene.camera
        view, projection = (
            camera.matrix_world.normalized().inverted(),
            camera.calc_matrix_camera(depsgraph, x=width, y=height),
        )
    else:
        view, projection = context.region_data.view_matrix, context.region_data.window_matrix
    screen = gpu.types.GPUOffScreen(width, height)
    try:
        arguments = (context.scene, context.view_layer, context.space_data, context.region, view, projection)
        screen.draw_view3d(*arguments, do_color_management=True)
        with screen.bind():
            pixels = gpu.state.active_framebuffer_get().read_color(0, 0, width, height, 4, 0, "UBYTE")
        pixels.dimensions = width * height * 4
        return np.array(pixels, np.uint8).reshape(height, width, 4)
    finally:
        screen.free()


def _rendered(eye: _Eye | str, width: int, height: int) -> Any:
    """With Cycles, which needs no display, in a copy of the scene. Only the camera's view has the scene's own light."""
    before, scene = set(bpy.data.user_map()), bpy.context.scene.copy()
    try:
        render = scene.render
        render.engine, scene.cycles.device = "CYCLES", "CPU"
        scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.time_limit = _SAMPLES, False, 10
        render.resolution_x, render.resolution_y, render.resolution_percentage = width, height, 100
        render.use_border = render.use_compositing = render.use_sequencer = render.film_transparent = False
        if bpy.app.version >= (5, 0):
            render.image_settings.media_type = "IMAGE"
        render.image_settings.file_format, render.image_settings.color_depth = "PNG", "8"
        if isinstance(eye, _Eye):
            _set_up(scene, eye)
        with tempfile.TemporaryDirectory() as folder:
            render.filepath = str(Path(folder, "look.png"))
            bpy.ops.render.render(write_still=True, scene=scene.name)
            pixels = np.empty(width * height * 4, np.float32)
            bpy.data.images.load(render.filepath).pixels.foreach_get(pixels)
    finally:
        bpy.data.batch_remove(set(bpy.data.user_map()) - before)
    return (pixels * 255).round().astype(np.uint8).reshape(height, width, 4)


def _set_up(scene: Any, eye: _Eye) -> None:
    lens, sun = bpy.data.cameras.new("Look"), bpy.data.lights.new("Look", "SUN")
    lens.type, lens.ortho_scale, lens.clip_start, lens.clip_end = (
        "ORTHO",
        eye.radius * 2,
        eye.radius / 2,
        eye.radius * 4,
    )
    scene.camera, light, sun.energy = bpy.data.objects.new("Look", lens), bpy.data.objects.new("Look", sun), 2.5
    scene.camera.matrix_world = eye.matrix
    light.matrix_world = eye.matrix @ Matrix.Rotation(0.6, 4, (-1, -0.7, 0))
    scene.timeline_markers.clear()  # They may switch to other cameras.
    # What the viewport would show, which is what the eye is aimed at. A render has its own hidden collections.
    for members in (scene.collection.children, scene.collection.objects):
        for each in members.values():
            members.unlink(each)
    for obj in (scene.camera, light, *bpy.context.visible_objects):
        shown = obj.copy() if obj.hide_render else obj
        if shown is not obj:
            shown.hide_render = False
        scene.collection.objects.link(shown)
    scene.world = bpy.data.worlds.new("Look")
    scene.world.color = (0.15, 0.15, 0.15)
    if scene.world.node_tree:
        scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.15, 0.15, 0.15, 1)


def _png(rows: Any) -> bytes:
    """Blender writes one only from an image in the file, and Look Only adds none."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", rows.shape[1], rows.shape[0], 8, 2, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
