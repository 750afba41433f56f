"""Scenario steps for pictures taken or stored badly."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from workbench.sdk import ColumnProfile, ImagePerturbation

if TYPE_CHECKING:
    from PIL.Image import Image


def _rough(number: float) -> str:
    return f"{float(f'{number:.2g}'):g}"


def _levels(image: Image, gain: float, offset: float = 0.0) -> Image:
    return image.point([min(round(level * gain + offset), 255) for level in range(256)] * 3)


class ImageNoise(ImagePerturbation):
    name = "image-noise"
    title = "Grainy pictures"
    explanation = "Speckles are added, as from a cheap camera in poor light."
    default = 0.2
    _SPREAD = 0.4

    def change(self, image: Image, amount: float, random: np.random.Generator) -> Image:
        from PIL.Image import fromarray

        pixels = np.asarray(image)
        noise = random.standard_normal(pixels.shape, dtype=np.float32) * (amount * self._SPREAD * 255)
        return fromarray((pixels + noise).round().clip(0, 255).astype(np.uint8))

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"Each dot is typically off by {_rough(amount * self._SPREAD * 100)}% of full brightness"


class Blur(ImagePerturbation):
    name = "blur"
    title = "Blurred pictures"
    explanation = "Fine detail is smeared, as when the camera is out of focus."
    default = 0.3
    # A share of the picture, not pixels, since models scale pictures to a size of their own.
    _RADIUS = 0.05

    def change(self, image: Image, amount: float, random: np.random.Generator) -> Image:
        from PIL.ImageFilter import GaussianBlur

        return image.filter(GaussianBlur(amount * self._RADIUS * min(image.size))) if amount else image

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"Detail is smeared over {_rough(amount * self._RADIUS * 100)}% of the picture’s shorter side"


class Darker(ImagePerturbation):
    name = "darker"
    title = "Darker pictures"
    explanation = "Pictures are dimmed, as if taken in too little light."
    maximum = 0.95
    default = 0.3

    def change(self, image: Image, amount: float, random: np.random.Generator) -> Image:
        return _levels(image, 1 - amount)

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"{_rough(amount * 100)}% darker"


class Brighter(ImagePerturbation):
    name = "brighter"
    title = "Brighter pictures"
    explanation = "Pictures fade towards white, as if taken in glaring light."
    maximum = 0.95
    default = 0.3

    def change(self, image: Image, amount: float, random: np.random.Generator) -> Image:
        return _levels(image, 1 - amount, 255 * amount)

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"{_rough(amount * 100)}% of the way to white"


class LowContrast(ImagePerturbation):
    name = "low-contrast"
    title = "Low contrast"
    explanation = "Light and dark parts fade towards grey, as through fog or a dirty lens."
    maximum = 0.95
    default = 0.4

    def change(self, image: Image, amount: float, random: np.random.Generator) -> Image:
        return _levels(image, 1 - amount, amount * float(np.asarray(image.convert("L")).mean()))

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"{_rough(amount * 100)}% less contrast"


def _quality(amount: float) -> int:
    # Squared, because little damage shows until the quality is below about 50.
    return round(1 + 94 * (1 - amount) ** 2)


class Compression(ImagePerturbation):
    name = "compression"
    title = "Compressed pictures"
    explanation = "Pictures turn blocky, as when a messaging app shrinks the file."
    default = 0.5

    def change(self, image: Image, amount: float, random: np.random.Generator) -> Image:
        import PIL.Image

        if not amount:
            return image
        image.save(saved := io.BytesIO(), "JPEG", quality=_quality(amount))
        return PIL.Image.open(saved).convert("RGB")

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"Saved as JPEG at quality {_quality(amount)} of 100"


class Rotation(ImagePerturbation):
    name = "rotation"
    title = "Tilted pictures"
    explanation = "Pictures are turned to the left or right, as when the camera is held crooked."
    default = 0.2
    _DEGREES = 45

    def change(self, image: Image, amount: float, random: np.random.Generator) -> Image:
        from PIL.Image import Resampling

        # Black corners would be a second fault, so they take the colour of the picture's edge.
        pixels = np.asarray(image)
        edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        colour = tuple(int(level) for level in np.median(edge, axis=0))
        angle = amount * self._DEGREES * (1 if random.random() < 0.5 else -1)
        return image.rotate(angle, Resampling.BILINEAR, fillcolor=colour)

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"Turned by {_rough(amount * self._DEGREES)}° to the left or right"


class Occlusion(ImagePerturbation):
    name = "occlusion"
    title = "Partly hidden pictures"
    explanation = "A grey patch covers part of each picture, like a finger or a sticker in the way."
    maximum = 0.8
    default = 0.15

    def change(self, image: Image, amount: float, random: np.random.Generator) -> Image:
        size = np.array(image.size)
        patch = np.round(size * amount**0.5)
        # Placed so that a larger patch covers a smaller one.
        corner = np.floor(random.random(2) * (size - patch + 1))
        (left, top), (right, bottom) = corner.astype(int).tolist(), (corner + patch).astype(int).tolist()
        covered = image.copy()
        covered.paste((128, 128, 128), (left, top, right, bottom))
        return covered

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"{_rough(amount * 100)}% of each picture is hidden"
