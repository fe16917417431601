"""Pixels that are not saved yet. Neither undo nor a .blend file holds them."""

from typing import Any

import bpy
import numpy as np

Pixels = dict[str, Any]  # Rows, columns and channels, by the image's name.


def unsaved() -> Pixels:
    return {image.name_full: _read(image) for image in _images() if image.is_dirty}


def put_back(kept: Pixels) -> None:
    for image in _images():
        if (wanted := kept.get(image.name_full)) is None:
            if image.is_dirty:
                image.reload()
        elif not (image.is_dirty and np.array_equal(wanted, _read(image), equal_nan=True)):
            height, width, _ = wanted.shape
            if all(image.size) and tuple(image.size) != (width, height):
                image.scale(width, height)
            if len(image.pixels) == wanted.size:
                image.pixels.foreach_set(wanted.ravel())
                image.update()


def _images() -> list[Any]:
    return [image for image in bpy.data.images if image.source != "VIEWER"]


def _read(image: Any) -> Any:
    values: Any = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    return values.reshape(image.size[1], image.size[0], image.channels)
