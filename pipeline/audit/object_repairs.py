"""The repairs that change an object's transform or its material slots."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...idioms.apply_transform import apply_transform
from .asset import Asset
from .find_placement import wanted_origin
from .subject import Subject


def can_transform(asset: Asset, subject: Subject) -> bool:
    """Modifiers, constraints, animation and children all read the transform that would change."""
    obj = subject.obj
    bound = obj.modifiers or obj.constraints or obj.animation_data or obj in asset.parents or _is_shared(obj)
    inherits = obj.parent and not np.allclose((obj.matrix_world @ obj.matrix_basis.inverted_safe()).to_scale(), 1)
    return not (bound or inherits or obj.matrix_world.determinant() == 0 or tuple(obj.delta_scale) != (1, 1, 1))


def apply_scale(asset: Asset, subject: Subject) -> None:
    obj = subject.obj
    apply_transform(obj, obj.matrix_world @ Matrix.Diagonal([*(1 / each for each in obj.scale), 1]))
    obj.scale = (1, 1, 1)  # Exactly, where the matrix leaves 0.99999994.


def move_origin(asset: Asset, subject: Subject) -> None:
    keep = subject.obj.matrix_world.copy()
    keep.translation = wanted_origin(asset.root_boxes[subject.obj], asset.profile.limits.origin).tolist()
    apply_transform(subject.obj, keep)


def has_idle_slots(asset: Asset, subject: Subject) -> bool:
    return bool(_idle_slots(subject))


def remove_idle_slots(asset: Asset, subject: Subject) -> None:
    for slot in reversed(_idle_slots(subject)):
        subject.obj.data.materials.pop(index=slot)


def _is_shared(obj: Any) -> bool:
    """`users` alone will not do: it counts a fake user, and on 5.3 a glTF export leaves it one too high."""
    return obj.data.users > 1 and any(other.data == obj.data and other != obj for other in bpy.data.objects)


def _idle_slots(subject: Subject) -> list[int]:
    """A modifier may refer to a slot by its number, and another user of the mesh may fill it."""
    if subject.generated or _is_shared(subject.obj):
        return []
    return [slot for slot, material in enumerate(subject.materials) if not material and slot not in subject.face_slots]
