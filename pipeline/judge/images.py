"""Textures as bytes. Blender decodes them, and does nothing else to them."""

import hashlib
import math

import bpy
import numpy as np
from numpy.typing import NDArray

from ...idioms.image_pixels import read_pixels
from ...measure.srgb import to_srgb

Pixels = NDArray[np.uint8]


class Images:
    """Most textures go through unchanged, so each is decoded once for the input and the output."""

    def __init__(self, largest: int | None = None) -> None:
        """With `largest`, a texture is averaged down to about that size, as the person asked for the output."""
        self._largest = largest
        self._known: dict[object, Pixels] = {}

    def decode(self, data: bytes) -> Pixels:
        if (key := hashlib.sha256(data).digest()) not in self._known:
            image = bpy.data.images.new("Judged", 1, 1)
            try:
                image.pack(data=data, data_len=len(data))
                image.source = "FILE"
                image.colorspace_settings.is_data, image.alpha_mode = True, "CHANNEL_PACKED"
                self._known[key] = self._bytes(image)
            finally:
                bpy.data.images.remove(image)
        return self._known[key]

    def of(self, image: bpy.types.Image) -> Pixels:
        """In sRGB, unless the image is data."""
        if (key := (image.session_uid, *image.size)) not in self._known:
            self._known[key] = self._bytes(image)
        return self._known[key]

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
        pixels *= 255
        pixels += 0.5
        return pixels.astype(np.uint8)
