"""Opening a case's image as a person would see it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from PIL.Image import Image

WHITE = "white"
"""In the `attrs` of a batch of cases: the value that stands for white in images of more than 8 bits."""
EACH_BRIGHTEST = 0.0
"""As a value for white: each image's own brightest."""

_white: ContextVar[float | None] = ContextVar(WHITE, default=None)
_DEEP_COLOUR = re.compile(r"(RGB[AX]?;16)([BLN])")


@contextmanager
def with_white(white: float | None) -> Iterator[None]:
    """Meanwhile, images of more than 8 bits are scaled so that this value is white."""
    token = _white.set(white)
    try:
        yield
    finally:
        _white.reset(token)


def open_image(path: str) -> Image:
    """The picture in 8-bit RGB, turned upright where the camera stored it on its side."""
    from PIL import Image, ImageOps

    if (values := open_deep_image(path)) is not None:
        return in_8_bits(values)
    with Image.open(path) as stored:
        return ImageOps.exif_transpose(stored).convert("RGB")


def open_deep_image(path: str) -> np.ndarray | None:
    """An upright image of more than 8 bits, as unrounded values in which 255 is white. None for any other."""
    if (values := stored_values(path)) is None:
        return None
    white = _white.get()
    if white is None:
        white = 65_535 if values.dtype == np.uint16 else likely_white(float(values.max()))
    return values * (255 / (white or float(values.max()) or 1))


def in_8_bits(values: np.ndarray) -> Image:
    """An RGB image from values that are rounded and clipped to 0 to 255."""
    from PIL import Image

    return Image.fromarray(values.round().clip(0, 255).astype(np.uint8)).convert("RGB")


def likely_white(brightest: float) -> float:
    """The top of the smallest usual range that holds this value."""
    return next((2**bits - 1 for bits in (1, 8, 10, 12, 14, 16) if brightest < 2**bits - 0.5), brightest)


def stored_values(path: str) -> np.ndarray | None:
    """The values of an image of more than 8 bits, grey or RGB. Pillow would clip them or drop a byte."""
    from PIL import Image, ImageOps

    with Image.open(path) as stored:
        if stored.mode.startswith(("I", "F")):
            values = np.asarray(ImageOps.exif_transpose(stored))
            return np.nan_to_num(values.astype(values.dtype.newbyteorder("=")))
        if not any(_DEEP_COLOUR.search(str(tile.args)) for tile in stored.tile):
            return None
        upper = np.asarray(ImageOps.exif_transpose(stored), dtype=np.uint16)
    with Image.open(path) as stored:
        # Told the opposite order of bytes, Pillow keeps the lower one.
        stored.tile = [tile._replace(args=_other_byte(tile.args)) for tile in stored.tile]
        return (upper * 256 + np.asarray(ImageOps.exif_transpose(stored)))[..., :3]


def _other_byte(args: tuple[object, ...] | str | None) -> tuple[object, ...]:
    first, *rest = args if isinstance(args, tuple) else (args,)
    return _DEEP_COLOUR.sub(lambda found: found[1] + ("L" if found[2] == "B" else "B"), str(first)), *rest
