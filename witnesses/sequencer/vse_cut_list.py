from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ... import render_probe
from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.sequencer_strips import all_strips_in, new_effect, selected_strips_in, span_of, strips_of
from ...measure.srgb import to_linear, to_srgb
from ...modeling.studio import Shot
from ...modeling.subjects import edit_suite

SIZE = (96, 54)
RED, BLUE, SKY = (0.8, 0.2, 0.2), (0.2, 0.4, 0.8), (0.8, 0.4, 0.2)
# Strips have 8-bit pixels: one step for cutting a colour to a byte, and one for the blend.
BYTES = 2 / 255


class VseCutList(Witness):
    """A cut list keeps its frames and its pictures through a saved file, under each version's names.

    `sequences` is `strips` from 4.4 and gone in 5.0, where `new_effect` takes `length=` for `frame_end=` and
    TRANSFORM is no longer an effect. From 5.1 a strip's ends are `left_handle` and `right_handle`.

    A cross spans the overlap of its inputs whatever range it was given, and shows only from a channel above them.
    A strip of the scene that holds it is transparent. From 5.2 a colour strip keeps the size that the scene had
    when it was made, and no longer fills a frame that grows.
    """

    tags = ("sequencer", "rendering")
    still = "Four monitors show a red shot, a dissolve, a blue shot and a sunset, above the strips of their timeline."
    shot = Param(24, min=12, max=500, help="Frames in each shot")
    overlap = Param(8, min=2, max=10, help="Frames that the first two shots share")

    spelling = Gate("This version's names are accepted", watches=(AttributeError, TypeError))
    transform = Gate(
        "TRANSFORM is an effect only before 5.0", raises=ByVersion({"<5.0": None, ">=5.0": TypeError}), sentinel=True
    )
    spans = Gate("Reloaded, each shot has its frames")
    clamped = Gate("The cross spans just the overlap")
    size = Gate("A colour strip has the scene's size", equals=SIZE, versions=">=5.2")
    colours = Gate("Each frame shows its shot, or the blend", within=BYTES)
    own_scene = Gate("A strip of its own scene is transparent", equals=0.0, sentinel=True)
    grown = Gate(
        "At twice the size, a colour strip covers this version's share",
        equals=ByVersion({"<5.2": 1.0, ">=5.2": 0.25}),
        within=1e-3,
        sentinel=True,
    )
    listed = Gate("The editor lists all four strips, and the context the selected one", equals=(4, 1))

    other_collection = Falsifier(
        "Use the other side's collection",
        trips=spelling,
        versions="<4.4 or >=5.0",
        sides={"<4.4": "Use `sequence_editor.strips`", ">=5.0": "Use `sequence_editor.sequences`"},
    )
    other_keyword = Falsifier(
        "End a strip with the other side's keyword",
        trips=spelling,
        sides={"<5.0": "End a strip with `length=`", ">=5.0": "End a strip with `frame_end=`"},
    )
    early_handles = Falsifier("Read left_handle before it exists", trips=spelling, versions="<5.1")
    end_as_length = Falsifier("Give a shot's end frame as its length", trips=spans)
    select_all = Falsifier("Select every strip", trips=listed)
    assume_range = Falsifier("Expect the cross to keep the range it was given", trips=clamped)
    late_resolution = Falsifier("Set the resolution after making the strips", trips=size, versions=">=5.2")
    effect_below = Falsifier("Put the cross on a channel below its inputs", trips=colours)
    film_itself = Falsifier("Make the scene strip of the scene that holds it", trips=colours)

    @property
    def cuts(self) -> dict[str, tuple[int, int]]:
        """Each shot's first frame, and the frame after its last."""
        blue = 1 + self.shot - self.overlap
        starts = {"Red": 1, "Blue": blue, "Sunset": blue + self.shot}
        return {name: (start, start + self.shot) for name, start in starts.items()}

    def stage(self) -> None:
        scene, cuts = bpy.context.scene, self.cuts
        if not self.late_resolution:
            scene.render.resolution_x, scene.render.resolution_y = SIZE
        with self.spelling.watching():
            strips = strips_of(scene)
            if self.other_collection:
                strips = scene.sequence_editor.sequences if self.on(">=5.0") else scene.sequence_editor.strips
            if self.other_keyword:
                strips.new_effect("Red", "COLOR", 2, 1, **{"frame_end" if self.on(">=5.0") else "length": self.shot})
            red = new_effect(scene, "Red", "COLOR", 2, 1, self.shot)
            start, end = cuts["Blue"]
            blue = new_effect(scene, "Blue", "COLOR", 3, start, end if self.end_as_length else self.shot)
            new_effect(scene, "Cross", "CROSS", 1 if self.effect_below else 4, 1, self.shot, (red, blue))
            if self.early_handles:
                _ = red.left_handle
        red.color, blue.color = RED, BLUE

        sunset = edit_suite.sunset_scene(to_linear(SKY).tolist(), SIZE)
        source = scene if self.film_itself else sunset
        source.frame_end = self.shot  # A scene strip is as long as its scene.
        strips.new_scene("Sunset", source, 2, cuts["Sunset"][0])
        scene.frame_end = cuts["Sunset"][1] - 1
        scene.render.resolution_x, scene.render.resolution_y = SIZE

    def measure(self, _: None) -> Readings:
        path = str(self.folder / "cut.blend")
        bpy.ops.wm.save_as_mainfile(filepath=path)
        bpy.ops.wm.open_mainfile(filepath=path, load_ui=False)
        scene, cuts = bpy.context.scene, self.cuts
        strips = strips_of(scene)
        for name in cuts:
            yield self.spans.of(span_of(strips[name]), expected=cuts[name], label=name)
        for strip in strips:
            strip.select = self.select_all or strip.name == "Red"
        if self.on(">=5.0"):
            bpy.context.workspace.sequencer_scene = scene  # The context's strips are this scene's, not the window's.
        yield self.listed.of((len(all_strips_in(scene.sequence_editor)), len(selected_strips_in(bpy.context))))
        overlap = (cuts["Blue"][0], cuts["Red"][1])
        yield self.clamped.of(span_of(strips["Cross"]), expected=cuts["Red"] if self.assume_range else overlap)
        if self.size.applies:
            yield self.size.of((strips["Red"].width, strips["Red"].height))

        half = self.overlap // 2
        blend = np.add(RED, np.subtract(BLUE, RED) * half / self.overlap)
        self.frames = {}
        for number, colour in ((1, RED), (overlap[0] + half, blend), (overlap[1], BLUE), (cuts["Sunset"][0], SKY)):
            pixels = self.frames[number] = frame_at(number)
            yield self.colours.of(to_srgb(pixels[-2, 1, :3]), expected=colour, label=f"frame {number}")

        strips.new_scene("Itself", scene, 6, cuts["Sunset"][1])
        yield self.own_scene.of(frame_at(cuts["Sunset"][1])[..., 3].max())
        yield self.grown.of(frame_at(2, (2 * SIZE[0], 2 * SIZE[1]))[..., 3].mean())
        with self.transform.watching():
            new_effect(scene, "Transform", "TRANSFORM", 7, 1, self.shot, (strips["Red"],))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        for index, (number, pixels) in enumerate(self.frames.items()):
            edit_suite.monitor(f"FRAME {number}", pixels, 1.8 * index - 2.7, 2.5, 1.55)
        strips = strips_of(bpy.context.scene)
        colours = {"Red": RED, "Blue": BLUE, "Cross": (0.5, 0.3, 0.5), "Sunset": SKY}
        bars = [(name, strips[name].channel - 1, *span_of(strips[name]), to_linear(c)) for name, c in colours.items()]
        edit_suite.timeline(bars, 7.0, 1.75)
        return Shot(azimuth=6, elevation=10)


def frame_at(number: int, size: tuple[int, int] = SIZE) -> Any:
    bpy.context.scene.frame_set(number)
    return render_probe.render(size, label=f"Frame {number}").pixels
