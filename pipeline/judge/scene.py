"""A model as an engine holds it: triangles with their materials, and where the vertices are at some moments."""

import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...measure.mesh_arrays import Floats, Indices
from ...measure.srgb import to_linear

REPEAT, CLAMP, MIRROR = "repeat", "clamp", "mirror"
_BYTES = np.arange(256, dtype=np.float32) / 255
_LINEAR = to_linear(_BYTES).astype(np.float32)
_MOMENTS = (0.0, 0.23, 0.51, 0.79)  # Of a clip. Quarters would find a walk in the same pose twice.
_MORPHS = 32


@dataclass(frozen=True)
class Moment:
    """A frame of a clip, counted from its start, or else every mesh's morph target of this number at full weight.

    With neither it is the pose that the file stores, and with `weighted` the morph targets have their rest weights.
    """

    clip: str = ""
    frame: int = 0
    morph: int = -1
    weighted: bool = False

    def __str__(self) -> str:
        if self.morph >= 0:
            return f"morph target {self.morph + 1}"
        return f"{self.clip}, frame {self.frame}" if self.clip else "rest"


REST, WEIGHTED = Moment(), Moment(weighted=True)


class Joint(NamedTuple):
    """Of a skin, or the pivot of a part that moves as a whole."""

    name: str
    is_pivot: bool = False


def moments_of(lengths: dict[str, int], morphs: int) -> list[Moment]:
    """For clips of so many frames, and meshes with up to so many morph targets."""
    played = (Moment(clip, round(share * length)) for clip, length in lengths.items() for share in _MOMENTS)
    chosen = np.linspace(0, morphs - 1, min(morphs, _MORPHS)).round()
    morphed = [REST, WEIGHTED, *(Moment(morph=int(index)) for index in chosen)]
    return [*dict.fromkeys(played), *(morphed if morphs else ())]


@dataclass(frozen=True, eq=False)
class Texture:
    """`pixels` gives RGBA bytes, bottom row first, and `transform` is 2 x 3, for UVs with V up."""

    pixels: Callable[[], NDArray[np.uint8]]
    is_srgb: bool
    uv_map: str
    transform: Floats = field(default_factory=lambda: np.eye(2, 3))
    wrap: tuple[str, str] = (REPEAT, REPEAT)

    def at(self, uvs: Floats) -> Floats:
        """Linear RGBA, blended from the four nearest texels."""
        height, width = self.pixels().shape[:2]
        texels = np.ascontiguousarray(self.pixels()).view(np.uint32).ravel()
        places = np.nan_to_num((self.transform[:, :2] @ uvs.T + self.transform[:, 2:]) * ((width,), (height,)) - 0.5)
        low = np.floor(places.clip(-1e9, 1e9)).astype(np.int64)
        across, up = (places - low).clip(0, 1).astype(np.float32)
        columns = [
            (_wrapped(low[0] + step, width, self.wrap[0]), part) for step, part in enumerate((1 - across, across))
        ]
        rows = [(_wrapped(low[1] + step, height, self.wrap[1]), part) for step, part in enumerate((1 - up, up))]
        found = np.zeros((4, len(uvs)), dtype=np.float32)
        for (row, row_share), (column, column_share) in itertools.product(rows, columns):
            stored, share = texels.take(row * width + column).view(np.uint8), row_share * column_share
            for channel, values in enumerate(found):
                values += (_LINEAR if self.is_srgb and channel < 3 else _BYTES).take(stored[channel::4]) * share
        return found.T


@dataclass(frozen=True, eq=False)
class Input:
    """One input of a material: a factor, times a texture, times vertex colours.

    Each of those two comes with the channels that it gives, of RGBA.
    """

    factor: Floats | float
    texture: Texture | None = None
    channels: tuple[int, ...] = (0, 1, 2)
    paint: tuple[tuple[str, tuple[int, ...]], ...] = ()


@dataclass(frozen=True, eq=False)
class Material:
    """`inputs` go by the names of the Principled BSDF. With a `cutoff`, alpha is all or nothing."""

    name: str
    inputs: dict[str, Input]
    double_sided: bool = False
    cutoff: float | None = None


# For faces with no material, which each engine draws in a way of its own.
PLAIN = Material("no material", {"Base Color": Input(np.full(3, 0.8)), "Roughness": Input(0.5)}, double_sided=True)


@dataclass(frozen=True, eq=False)
class Primitive:
    """The faces of one part that have one material. They index the scene's points; all else is by corner.

    `bitangent_side` is -1 if the file's tangents turn a normal map's green against V.
    """

    part: str
    material: Material
    faces: Indices
    normals: Floats
    uvs: dict[str, Floats]
    colours: dict[str, Floats]
    bitangent_side: float = 1.0

    @property
    def base(self) -> str:
        return self.part.removesuffix("_LOD0")


@dataclass(frozen=True, eq=False)
class Scene:
    """In the asset's space. `points` are as it is drawn, and `poses` has them at other moments.

    After the vertices come the `joint_points`. `joints` has the index of each whose name no other has.
    `lengths` has the frames of each clip.
    """

    primitives: list[Primitive]
    points: Floats
    poses: dict[Moment, Floats]
    joints: dict[Joint, int] = field(default_factory=dict)
    lengths: dict[str, int] = field(default_factory=dict)

    @cached_property
    def faces(self) -> Indices:
        return np.concatenate([np.empty((0, 3), dtype=np.int64), *(each.faces for each in self.primitives)])

    @cached_property
    def owners(self) -> Indices:
        """The primitive of each face."""
        return np.repeat(np.arange(len(self.primitives)), [len(each.faces) for each in self.primitives])

    @cached_property
    def corners(self) -> Floats:
        return self.points[self.faces]

    @cached_property
    def drawn(self) -> Indices:
        """The points that are in a face."""
        return np.flatnonzero(np.bincount(self.faces.ravel()))

    @cached_property
    def boxes(self) -> dict[Moment, Floats]:
        return {moment: box_of(points.take(self.drawn, axis=0)) for moment, points in self.poses.items()}

    @classmethod
    def joined(cls, scenes: Sequence["Scene"]) -> "Scene":
        """A scene that lacks a moment stands still in it."""
        starts = np.cumsum([0, *(len(scene.points) for scene in scenes)])
        primitives = [
            replace(each, faces=each.faces + start)
            for scene, start in zip(scenes, starts, strict=False)
            for each in scene.primitives
        ]
        moments = dict.fromkeys(moment for scene in scenes for moment in scene.poses)
        poses = {each: np.concatenate([scene.poses.get(each, scene.points) for scene in scenes]) for each in moments}
        joints = {
            name: index + start
            for scene, start in zip(scenes, starts, strict=False)
            for name, index in scene.joints.items()
        }
        points = np.concatenate([np.empty((0, 3)), *(scene.points for scene in scenes)])
        return cls(primitives, points, poses, joints, {k: v for scene in scenes for k, v in scene.lengths.items()})


def joint_points(matrices: Floats, at_stance: Floats) -> Floats:
    """Three for each joint: its place, and a step from there along what X and Y were when it was drawn.

    So they show how it turns, whatever axes a format gives its bones.
    """
    turns, places = matrices[..., :3, :3] @ np.linalg.pinv(np.nan_to_num(at_stance[:, :3, :3])), matrices[..., :3, 3]
    points = np.stack([places, places + unit(turns[..., 0]), places + unit(turns[..., 1])], axis=-2)
    return points.reshape(*places.shape[:-2], 3 * len(at_stance), 3).astype(np.float32)


def numbered(joints: Sequence[str], parts: Sequence[str], start: int) -> dict[Joint, int]:
    """Where the `joint_points` begin of each that has its name to itself."""
    names = [*(Joint(name) for name in joints), *(Joint(name.removesuffix("_LOD0"), True) for name in parts)]
    counts = Counter(names)
    return {name: start + 3 * index for index, name in enumerate(names) if name.name and counts[name] == 1}


def box_of(points: Floats) -> Floats:
    """The lowest and the highest corner, around the points that are numbers."""
    columns = np.ascontiguousarray(points.T)
    return np.array([np.fmin.reduce(columns, axis=1, initial=np.inf), np.fmax.reduce(columns, axis=1, initial=-np.inf)])


def with_area(faces: Indices, points: Floats) -> NDArray[np.bool_]:
    """Which faces can ever be drawn: those of three different vertices, all finite."""
    distinct = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    return np.asarray(distinct & np.asarray(np.isfinite(points).all(axis=1))[faces].all(axis=1))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), 1e-30)[..., None])


def _wrapped(texels: Indices, size: int, wrap: str) -> Indices:
    if wrap == MIRROR:
        return np.minimum(texels % (2 * size), (-1 - texels) % (2 * size))
    return texels.clip(0, size - 1) if wrap == CLAMP else texels % size
