"""Stressed images, written to a scratch folder so that models can open them like any other."""

import shutil
import struct
import tempfile
import weakref
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from workbench.sdk import ImagePerturbation, open_image
from workbench.sdk.images import in_8_bits, likely_white, stored_values

_LOSSLESS_PIXELS = 512 * 512


@dataclass(frozen=True, eq=False)
class ImageStep:
    plugin: ImagePerturbation
    amount: float
    draws: np.ndarray
    """One per case; NaN where the step does not apply."""


class StressedImages:
    """Holds the images of one set of cases at a time."""

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._made = 0

    def clear(self) -> None:
        for path in self._folder.iterdir() if self._folder else ():
            path.unlink(missing_ok=True)

    def write(self, paths: pd.Series, steps: Sequence[ImageStep], check: Callable[[], None]) -> pd.Series:
        if self._folder is None:
            self._folder = Path(tempfile.mkdtemp(prefix="workbench-images-"))
            weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        made = []
        for place, path in enumerate(paths.tolist()):
            check()
            made.append(self._one(path, place, steps, self._folder))
        return pd.Series(made, index=paths.index, dtype="str")

    def _one(self, path: object, place: int, steps: Sequence[ImageStep], folder: Path) -> object:
        try:
            deep = stored_values(str(path))
            step_size = 1.0 if deep is None else likely_white(float(np.abs(deep).max())) / 255
            original = image = open_image(str(path)) if deep is None else in_8_bits(deep / step_size)
            with Image.open(str(path)) as stored:
                grey = stored.mode == "L" or (deep is not None and deep.ndim == 2)
        except Exception:  # Left as it is, for each model to fail on as it does without stress.
            return path
        for step in steps:
            if not np.isnan(draw := step.draws[place]):
                image = step.plugin.change(
                    image.copy(), step.amount, np.random.default_rng(int(draw * 2**52))
                )
        if image.tobytes() == original.tobytes():
            return path
        self._made += 1
        # A model that opens the files itself expects them as deep, and as grey, as the originals.
        if grey:
            image, original = image.convert("L"), original.convert("L")
        if deep is not None:
            change = (np.asarray(image, dtype=float) - np.asarray(original)) * step_size
            return _save_deep(deep + change, deep.dtype, folder / str(self._made))
        # Thousands of large photographs would fill the disk if kept without loss.
        if image.width * image.height > _LOSSLESS_PIXELS:
            image.save(target := folder / f"{self._made}.jpg", quality=97, subsampling=0)
        else:
            image.save(target := folder / f"{self._made}.png", compress_level=1)
        return str(target)


def _save_deep(values: np.ndarray, kind: np.dtype, stem: Path) -> str:
    if kind != np.uint16:
        Image.fromarray((values if kind.kind == "f" else values.round()).astype(kind)).save(f"{stem}.tif")
        return f"{stem}.tif"
    # Pillow cannot write colours in 16 bits.
    rows = b"".join(b"\0" + row.tobytes() for row in values.round().clip(0, 65_535).astype(">u2"))
    header = struct.pack(">IIBBBBB", values.shape[1], values.shape[0], 16, 2 * (values.ndim == 3), 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND")
    framed = (
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )
    Path(f"{stem}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    return f"{stem}.png"
