import math
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.objects import create_object
from ...idioms.parenting import parent_in_place
from ...modeling.captions import Caption
from ...modeling.studio import Shot
from ...modeling.subjects.orrery import HEIGHT, Orbit, orrery, trace

MOON_RADIUS = 0.45
MOON_RATE = 3.0  # Turns of the moon's arm in a year


class ParentInverseOrrery(Witness):
    """A bare `.parent =` moves the child; `matrix_parent_inverse` keeps it in place, and it then orbits truly.

    A child's world matrix is its parent's, times the parent inverse, times its own transform. Ctrl+P fills in
    the parent inverse, and an assignment leaves it at the identity. `matrix_world` is the result of the last
    evaluation, so after any change it is stale until `view_layer.update()`. Turns add up along a chain of
    parents: a moon's arm turns by its own angle on top of its planet's.
    """

    tags = ("animation", "objects", "transforms")
    still = "A brass orrery: planets and a moon on arms round a glowing sun, each with the path that it has travelled."
    planets = Param(3, min=1, max=5, help="Planets round the sun; the last has a moon")
    years = Param(2.3, min=0.05, max=10.0, help="Time to run, in years of a planet 1 m from the sun")

    bare_jump = Gate("A bare parent moves the child by the parent's offset", within=1e-6, sentinel=True)
    in_place = Gate("With the parent inverse, every body stays where it was put", within=1e-5)
    stale = Gate("Until an update, matrix_world has not moved", within=1e-5, sentinel=True)
    orbits = Gate("After it, each planet is on its circle", within=1e-5)
    epicycle = Gate("The moon is on its circle round its planet", within=1e-5)

    bare_parent = Falsifier("Assign .parent and nothing else", trips=in_place)
    skip_update = Falsifier("Turn the arms and read matrix_world at once", trips=orbits)
    own_angle_only = Falsifier("Expect the moon to turn by its own arm's angle alone", trips=epicycle)

    @property
    def radii(self) -> NDArray[np.float64]:
        return 1.0 + 0.7 * np.arange(self.planets)

    def angles(self, years: float) -> NDArray[np.float64]:
        """Of each planet's arm, by Kepler's third law, and then of the moon's."""
        return math.tau * years * np.append(self.radii**-1.5, MOON_RATE)

    def stage(self) -> list[Orbit]:
        planets, moon = orrery(self.radii.tolist(), MOON_RADIUS)
        for child, parent in [*((o.body, o.arm) for o in (*planets, moon)), (moon.arm, planets[-1].body)]:
            if self.bare_parent:
                child.parent = parent
            else:
                parent_in_place(child, parent)
        return [*planets, moon]

    def measure(self, orbits: list[Orbit]) -> Readings:
        probe = create_object("Probe", None, (1, 2, 3))
        probe.parent = orbits[0].arm
        bpy.context.view_layer.update()
        yield self.bare_jump.of(probe.matrix_world.translation, expected=np.add((1, 2, 3), probe.parent.location))

        lined_up = [(x, 0, HEIGHT) for x in (*self.radii, self.radii[-1] + MOON_RADIUS)]
        yield self.in_place.of(centres(orbits), expected=lined_up)

        angles = self.angles(self.years)
        for orbit, angle in zip(orbits, angles % math.tau, strict=True):
            orbit.arm.rotation_euler.z = angle
        yield self.stale.of(centres(orbits), expected=lined_up)
        if not self.skip_update:
            bpy.context.view_layer.update()

        sun = np.array((0, 0, HEIGHT))
        planets = [sun + on_circle(r, angle) for r, angle in zip(self.radii, angles[:-1], strict=True)]
        yield self.orbits.of(centres(orbits[:-1]), expected=planets)
        moon_angle = angles[-1] if self.own_angle_only else angles[-2] + angles[-1]
        yield self.epicycle.of(centres(orbits)[-1], expected=planets[-1] + on_circle(MOON_RADIUS, moon_angle))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        names = [*(f"Planet {index + 1}" for index in range(self.planets)), "Moon"]
        orbits = [Orbit(bpy.data.objects[f"{name} Arm"], bpy.data.objects[name]) for name in names]
        paths = []
        for years in np.linspace(0, self.years, 240):
            for orbit, angle in zip(orbits, self.angles(years), strict=True):
                orbit.arm.rotation_euler.z = angle
            bpy.context.view_layer.update()
            paths.append(centres(orbits))
        for name, path in zip(names, np.swapaxes(paths, 0, 1), strict=True):
            trace(f"{name} Path", path.tolist())
        caption = Caption(list(bpy.data.objects), "Parented in place, each body keeps its orbit")
        return Shot(azimuth=170, elevation=28, captions=[caption])


def centres(orbits: list[Orbit]) -> NDArray[np.float64]:
    return np.array([orbit.body.matrix_world.translation for orbit in orbits])


def on_circle(radius: float, angle: float) -> NDArray[np.float64]:
    return np.array((radius * math.cos(angle), radius * math.sin(angle), 0))
