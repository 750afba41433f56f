"""Stressed images, written to a scratch folder so that models can open them like any other."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.sdk import ImagePerturbation, open_image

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
            original = image = open_image(str(path)).convert("RGB")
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
        # Thousands of large photographs would fill the disk if kept without loss.
        if image.width * image.height > _LOSSLESS_PIXELS:
            image.save(target := folder / f"{self._made}.jpg", quality=97, subsampling=0)
        else:
            image.save(target := folder / f"{self._made}.png", compress_level=1)
        return str(target)
