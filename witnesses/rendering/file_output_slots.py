from pathlib import Path

import bpy

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.compositor_tree import compositor_tree_of
from ...idioms.file_output import base_path_of, file_slots_of, set_base_path
from ...idioms.objects import create_object


class FileOutputSlots(Witness):
    """From 5.0 a new File Output node has no input, and writes one multilayer file under the name of the .blend.

    Before that it had one input and wrote a PNG for each of its `file_slots`, into `base_path`. To get those files
    back, clear `file_name`, set the media type to IMAGE and add `file_output_items`. A still no longer gets its
    frame's number unless its name has `####`, which the idiom adds.
    """

    tags = ("rendering", "compositor")
    frame = Param(7, min=1, max=250, help="The frame to render")

    reachable = Gate("The folder can be set", watches=AttributeError)
    written = Gate("The folder holds a PNG for each slot, and nothing else", equals=0)

    base_path = Falsifier("Write base_path", trips=reachable, versions=">=5.0")
    no_hashes = Falsifier("Count on the frame's number being added", trips=written, versions=">=5.0")
    unlinked = Falsifier("Link only the first slot", trips=written)

    def measure(self) -> Readings:
        scene = bpy.context.scene
        scene.camera = create_object("Camera", bpy.data.cameras.new("Camera"))
        scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
        scene.render.resolution_x = scene.render.resolution_y = 8
        scene.render.compositor_device = "CPU"  # From 5.2 it is the GPU, and without one Blender crashes.
        if self.on("<5.0"):
            scene.use_nodes = True
        tree = compositor_tree_of(scene)
        output = tree.nodes.new("CompositorNodeOutputFile")
        with self.reachable.watching():
            if self.base_path:
                output.base_path = str(self.folder)
            set_base_path(output, str(self.folder / "passes"))
        file_slots_of(output)[0].path = "colour"
        second = file_slots_of(output).new("copy")
        if self.no_hashes and self.on(">=5.0"):
            output.file_output_items[0].name = "colour"
        for socket in (output.inputs[0], second)[: 2 - self.unlinked]:
            tree.links.new(tree.nodes["Render Layers"].outputs["Image"], socket)
        scene.frame_set(self.frame)
        bpy.ops.render.render()
        names = {each.name for each in Path(base_path_of(output)).glob("*")}
        wrong = names ^ {f"{name}{self.frame:04}.png" for name in ("colour", "copy")}
        yield self.written.of(len(wrong), label=", ".join(sorted(wrong)))
