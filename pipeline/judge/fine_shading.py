"""Faults that are too fine for a small picture to show: facets, dents for bumps, mirror writing, lights gone out."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...measure.corners import triangle_crosses
from ...measure.mesh_arrays import Floats
from .rigging import group_of, shared_parts
from .scene import Input, Primitive, Scene, Texture, unit

_SAMPLES = 1000
_CURVED = np.radians(0.5)  # Between the normals at a face's corners.
_MOST_FLATTENED = 0.5  # Of a part's area.
_CLEAR, _SAME = 0.2, 0.9  # Correlations: one that is no chance, and that of a map with its copy.
_LEAST_GLOW = 0.002  # The mean over a material, as from a few bright specks.
_LEFT = 0.1  # With less than this share of it left, something is gone.


def shading_faults(before: Scene, after: Scene) -> list[str]:
    parts = shared_parts(before, after)
    old, new = _curved_shares(before, parts), _curved_shares(after, parts)
    faults = [
        f"{part} is faceted"
        for part in sorted(old.keys() & new.keys())
        if old[part] - new[part] > _MOST_FLATTENED and new[part] < _LEFT * old[part]
    ]
    given, made = _coats(before), _coats(after)
    for name in sorted(given.keys() & made.keys()):
        if _has_gone_out(given[name], made[name]):
            faults.append(f"{name} no longer glows")
        if _is_mirrored(given[name], made[name]):
            faults.append(f"the texture of {name} is mirrored")
        if _is_green_flipped(given[name], made[name]):
            faults.append(f"the normal map of {name} has its green flipped")
    return faults


def with_green_down(scene: Scene) -> set[str]:
    """The materials whose tangents, as the file gives them, make a normal map's green point against V."""
    return {name for name, coat in _coats(scene).items() if coat.texture("Normal") and coat.bitangent_side < -0.5}


def bitangent_side(corners: Floats, uvs: Floats, normals: Floats, tangents: Floats) -> float:
    """1 if the faces' bitangents all point the way that V grows, and -1 if none does. `uvs` have V up."""
    edges, steps = corners[:, 1:] - corners[:, :1], uvs[:, 1:] - uvs[:, :1]
    along_v = edges[:, 1] * steps[:, 0, :1] - edges[:, 0] * steps[:, 1, :1]
    agrees = np.einsum("ij,ij->i", np.cross(normals, tangents[:, :3]) * tangents[:, 3:], along_v)
    signs = np.sign(agrees * (steps[:, 0, 0] * steps[:, 1, 1] - steps[:, 1, 0] * steps[:, 0, 1]))
    return float(np.average(np.nan_to_num(signs), weights=_areas(corners) + 1e-30))


@dataclass
class _Coat:
    """All the faces that have one material."""

    primitives: list[Primitive]
    points: Floats

    def texture(self, name: str) -> Texture | None:
        given = self.primitives[0].material.inputs.get(name)
        return given.texture if given else None

    @cached_property
    def _areas(self) -> list[Floats]:
        return [_areas(self.points[each.faces]) + 1e-30 for each in self.primitives]

    @property
    def bitangent_side(self) -> float:
        sides = [each.bitangent_side for each in self.primitives]
        return float(sides[0] if len(set(sides)) == 1 else np.average(sides, weights=list(map(np.sum, self._areas))))

    @property
    def emission(self) -> Input:
        return self.primitives[0].material.inputs.get("Emission Color") or Input(0.0)

    @cached_property
    def glow(self) -> float:
        given = self.emission
        texels = given.texture.at(self._uvs(given.texture))[:, :3] if given.texture else np.ones((1, 3))
        return float((texels * given.factor).max(axis=1).mean())

    def handedness(self, texture: Texture) -> float:
        """1 if the texture reads as it is stored on all of the area, and -1 if it is mirrored on all."""
        signed, whole = 0.0, 1e-30
        for each in (each for each in self.primitives if texture.uv_map in each.uvs):
            step = len(each.faces) // _SAMPLES + 1
            corners = self.points[each.faces[::step]]
            uvs, areas = each.uvs[texture.uv_map][::step], step * _areas(corners)
            turns = np.linalg.det(np.nan_to_num(uvs[:, 1:] - uvs[:, :1]) @ texture.transform[:, :2].T)
            if each.material.double_sided:  # It is seen from outside, however it is wound.
                turns = turns * _outward(corners, areas)
            signed, whole = signed + areas @ (np.sign(turns) * (np.abs(turns) > 1e-9)), whole + areas.sum()
        return float(signed / whole)

    def twist(self, texture: Texture) -> float:
        """Over real bumps, red changes along V as green does along U. This is their correlation, which flipped green
        makes negative. It needs no second map to compare with, so new UVs and a new bake do not disturb it."""
        texel = 1 / (max(texture.pixels().shape[:2]) * (np.abs(texture.transform[:, :2]).max() or 1))
        places = self._uvs(texture) + texel * np.array([(0, 1), (0, -1), (1, 0), (-1, 0)])[:, None]
        up, down, right, left = texture.at(places.reshape(-1, 2)).reshape(4, _SAMPLES, -1)
        # Roots, so that the few steep seams between islands do not decide.
        slopes = (np.sign(each) * np.sqrt(np.abs(each)) for each in ((up - down)[:, 0], (right - left)[:, 1]))
        return _correlation(*slopes)

    def _uvs(self, texture: Texture) -> Floats:
        """Of points that are spread evenly by area."""
        uvs = np.concatenate([e.uvs.get(texture.uv_map, np.zeros((len(e.faces), 3, 2))) for e in self.primitives])
        so_far = np.cumsum(np.concatenate(self._areas))
        faces = np.searchsorted(so_far, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * so_far[-1])
        return np.asarray(np.einsum("ij,ijk->ik", np.random.default_rng(0).dirichlet((1, 1, 1), _SAMPLES), uvs[faces]))


def _coats(scene: Scene) -> dict[str, _Coat]:
    found: dict[str, _Coat] = {}
    for each in scene.primitives:
        if len(each.faces):
            found.setdefault(each.material.name, _Coat([], scene.points)).primitives.append(each)
    # Two materials may have one name, which only one keeps.
    return {name: coat for name, coat in found.items() if len({each.material for each in coat.primitives}) == 1}


def _has_gone_out(before: _Coat, after: _Coat) -> bool:
    old, new = before.emission, after.emission
    is_same_map = (old.texture and old.texture.pixels) == (new.texture and new.texture.pixels)
    if not np.any(old.factor) or (is_same_map and np.max(new.factor) > _LEFT * np.max(old.factor)):
        return False  # With no need to decode the map.
    return before.glow > _LEAST_GLOW and after.glow < _LEFT * before.glow


def _is_mirrored(before: _Coat, after: _Coat) -> bool:
    """Only the same picture can tell, since a bake lays out its own."""
    old, new = before.texture("Base Color"), after.texture("Base Color")
    if not old or not new:
        return False
    if old.pixels != new.pixels and not np.array_equal(old.pixels()[::7, ::7, :3], new.pixels()[::7, ::7, :3]):
        return False
    first, second = before.handedness(old), after.handedness(new)
    return abs(first) > _CLEAR and abs(first + second) < _CLEAR * abs(first)


def _is_green_flipped(before: _Coat, after: _Coat) -> bool:
    """Flipped bitangents and a flipped map undo each other."""
    old, new = before.texture("Normal"), after.texture("Normal")
    if not old or not new:
        return False
    is_map_flipped = False
    if old.pixels != new.pixels:
        grid = np.random.default_rng(0).random((_SAMPLES, 2))
        first, second = (texels - texels.mean(axis=0) for texels in (old.at(grid), new.at(grid)))
        if _correlation(first[:, 0], second[:, 0]) > _SAME:
            is_map_flipped = _correlation(first[:, 1], second[:, 1]) < -_SAME
        elif (twist := before.twist(old)) * before.bitangent_side > _CLEAR:  # A bake may outweigh a map that is wrong.
            is_map_flipped = after.twist(new) * np.sign(twist) < -_CLEAR
        else:
            return False
    return bool(is_map_flipped != (before.bitangent_side * after.bitangent_side < -0.25))


def _correlation(first: Floats, second: Floats) -> float:
    """Near 0 for values that are only rounding."""
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 0.01))


def _areas(corners: Floats) -> Floats:
    crossed = triangle_crosses(corners)
    return np.asarray(np.nan_to_num(np.linalg.norm(crossed, axis=1), posinf=0) / 2, dtype=np.float64)


def _outward(corners: Floats, areas: Floats) -> Floats:
    """-1 for the faces that clearly look towards the middle of them all, and else 1."""
    middles = np.nan_to_num(corners.mean(axis=1))
    spokes = middles - np.average(middles, axis=0, weights=areas + 1e-30)
    normals = triangle_crosses(corners)
    return np.where(np.einsum("ij,ij->i", unit(normals), unit(spokes)) < -0.01, -1.0, 1.0)


def _curved_shares(scene: Scene, parts: list[str]) -> dict[str, float]:
    """Of each group's area, the share that is shaded smooth."""
    sums: dict[str, Floats] = defaultdict(lambda: np.zeros(2))
    for each in scene.primitives:
        step = len(each.faces) // _SAMPLES + 1
        areas, normals = step * _areas(scene.points[each.faces[::step]]), each.normals[::step]
        curved = np.linalg.norm(normals[:, 1:] - normals[:, :1], axis=2).max(axis=1) > _CURVED
        sums[group_of(each.base, parts)] += areas[curved].sum(), areas.sum()
    return {part: float(curved / whole) for part, (curved, whole) in sums.items() if whole}
