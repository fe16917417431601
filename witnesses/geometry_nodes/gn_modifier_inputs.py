from collections.abc import Mapping
from typing import Any

import bpy

from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.foreach import read_positions
from ...idioms.geometry_nodes_input import get_input, input_identifier, modifier_inputs, set_input
from ...idioms.objects import create_object
from ...modeling.captions import Caption
from ...modeling.studio import Shot
from ...modeling.subjects.staircase_tree import staircase_tree


class GnModifierInputs(Witness):
    """Modifiers that share one Geometry Nodes tree each hold their own inputs.

    Up to 5.1 an input is `modifier[identifier]`. From 5.2 it is `modifier.properties.inputs.<identifier>.value`.
    Each spelling raises on the other side. The default in the tree's interface only seeds new modifiers,
    and before 5.3 a write shows in the geometry only after `update_tag()`.
    """

    tags = ("geometry-nodes", "modifiers")
    still = "Three staircases of 4, 8 and 12 steps, all made by one node tree."
    steps = Param(4, min=1, max=40, help="Steps of the first staircase; the others have twice and three times as many")
    rise = Param(0.18, min=0.05, max=0.5, help="Height of a step, in metres")

    takes_write = Gate("The input takes a write in this version's spelling", watches=(TypeError, AttributeError))
    other_raises = Gate(
        "The other side's spelling raises",
        raises=ByVersion({"<5.2": AttributeError, ">=5.2": TypeError}),
        sentinel=True,
    )
    reads_back = Gate("Each modifier reads back its own number of steps")
    height = Gate("Each staircase is its steps times the rise high", within=1e-5)

    other_spelling = Falsifier(
        "Write in the spelling of the other side of 5.2",
        trips=takes_write,
        sides={"<5.2": "Write through `modifier.properties.inputs`", ">=5.2": "Write `modifier[identifier]`"},
    )
    tree_default = Falsifier("Set the tree's default in place of the input", trips=reads_back)
    skip_update_tag = Falsifier("Write the input and never call update_tag", trips=height, versions="<5.3")
    shared_rise = Falsifier("Set the rise on the first modifier and expect all to follow", trips=height)

    @property
    def step_counts(self) -> list[int]:
        return [self.steps, 2 * self.steps, 3 * self.steps]

    def stage(self) -> list[bpy.types.Object]:
        tree = staircase_tree()
        stairs = [create_object(f"Stairs {n}", bpy.data.meshes.new(f"Stairs {n}"), (1.5 * n, 0, 0)) for n in range(3)]
        for index, obj in enumerate(stairs):
            modifier = obj.modifiers.new("Staircase", "NODES")
            modifier.node_group = tree
            if index == 0 or not self.shared_rise:
                set_input(modifier, "Rise", self.rise)
        bpy.context.view_layer.update()

        from_5_2 = self.on(">=5.2")
        for obj, count in zip(stairs, self.step_counts, strict=True):
            with self.takes_write.watching():
                if self.tree_default:
                    tree.interface.items_tree["Steps"].default_value = count
                elif self.other_spelling:
                    bare_write(obj.modifiers[0], count, as_from_5_2=not from_5_2)
                elif self.skip_update_tag:
                    bare_write(obj.modifiers[0], count, as_from_5_2=from_5_2)
                else:
                    set_input(obj.modifiers[0], "Steps", count)
        return stairs

    def measure(self, stairs: list[bpy.types.Object]) -> Readings:
        with self.other_raises.watching():
            bare_write(stairs[0].modifiers[0], self.steps, as_from_5_2=not self.on(">=5.2"))

        yield self.reads_back.of([get_input(obj.modifiers[0], "Steps") for obj in stairs], expected=self.step_counts)
        for obj, count in zip(stairs, self.step_counts, strict=True):
            key = input_identifier(obj.modifiers[0], "Steps")
            yield self.reads_back.of([modifier_inputs(obj.modifiers[0])[key]], expected=[count], label=key)
            with evaluated_mesh(obj) as mesh:
                top = read_positions(mesh)[:, 2].max(initial=0)
            yield self.height.of(top, expected=count * self.rise, label=obj.name)

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        captions = []
        for number in range(3):
            stairs = bpy.data.objects[f"Stairs {number}"]
            stairs.location.x, stairs.rotation_euler.z = (0, 1.9, 4.3)[number], -0.5
            stairs.modifiers.new("Bevel", "BEVEL").width = 0.015
            captions.append(Caption(stairs, f"Steps = {get_input(stairs.modifiers[0], 'Steps')}"))
        return Shot(azimuth=0, elevation=20, captions=captions)


def bare_write(modifier: Any, steps: int, as_from_5_2: bool) -> None:
    """One era's spelling, whatever Blender this is, and no `update_tag`."""
    identifier = input_identifier(modifier, "Steps")
    if as_from_5_2:
        getattr(modifier.properties.inputs, identifier).value = steps
    else:
        modifier[identifier] = steps
