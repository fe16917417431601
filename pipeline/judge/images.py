"""Textures as bytes. Blender decodes them, and does nothing else to them."""

import functools
import math
from collections.abc import Callable

import bpy
import numpy as np
from numpy.typing import NDArray

from ...idioms.image_pixels import read_pixels
from ...measure.srgb import to_srgb

Pixels = NDArray[np.uint8]


class Images:
    """Most textures go through unchanged. Such a one gives the same function for the input and the output, and is
    decoded at most once."""

    def __init__(self, largest: int | None = None) -> None:
        """With `largest`, a texture is averaged down to about that size, as the person asked for the output."""
        self._largest = largest
        self._known: dict[object, Callable[[], Pixels]] = {}

    def stored_as(self, data: bytes) -> Callable[[], Pixels]:
        return self._known.setdefault(data, functools.cache(lambda: self._decode(data)))

    def of(self, image: bpy.types.Image) -> Callable[[], Pixels]:
        """In sRGB, unless the image is data. It is read now, since it may be changed later."""
        if (key := (image.session_uid, *image.size)) not in self._known:
            pixels = self._bytes(image)
            self._known[key] = lambda: pixels
        return self._known[key]

    def _decode(self, data: bytes) -> Pixels:
        image = bpy.data.images.new("Judged", 1, 1)
        try:
            image.pack(data=data, data_len=len(data))
            image.source = "FILE"
            image.colorspace_settings.is_data, image.alpha_mode = True, "CHANNEL_PACKED"
            return self._bytes(image)
        finally:
            bpy.data.images.remove(image)

    def _bytes(self, image: bpy.types.Image) -> Pixels:
        if not image.size[0]:
            return np.array([[[255, 0, 255, 255]]], dtype=np.uint8)  # As an engine shows what it cannot read.
        pixels = read_pixels(image)
        if image.is_float:
            pixels = np.nan_to_num(pixels).clip(0, 1)
            if not image.colorspace_settings.is_data:
                pixels[..., :3] = to_srgb(pixels[..., :3])
        if self._largest and (step := math.ceil(max(pixels.shape) / self._largest)) > 1:
            for axis in (0, 1):
                starts = np.arange(0, pixels.shape[axis], step)
                counts = np.diff(starts, append=pixels.shape[axis]).reshape((-1, 1, 1) if axis == 0 else (-1, 1))
                pixels = (np.add.reduceat(pixels, starts, axis=axis) / counts).astype(np.float32)
        # The half makes up for rounding down.
        return np.multiply(pixels, np.float32(255.5), out=np.empty(pixels.shape, dtype=np.uint8), casting="unsafe")
