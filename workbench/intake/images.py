"""Images as cases: a folder per class, and thumbnails."""

import hashlib
import io
import os
import unicodedata
from pathlib import Path

import pandas as pd
from PIL import Image, ImageOps

from workbench.domain.errors import InputError
from workbench.domain.table import Table
from workbench.intake.messages import files as messages
from workbench.paths import resolved

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp")

# Pillow goes by contents, and would hand some other formats to outside programs.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP")
_LITTER = ("__macosx", "thumbs.db", "desktop.ini")
_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}


def read_folder(path: Path) -> Table:
    """One case for each image, labelled with the name of the class folder that it is in."""
    root = Path(os.path.normpath(path.absolute()))
    try:
        files = _files(root)
        images = [file for file in files if file.suffix.lower() in IMAGE_SUFFIXES]
        cases = [file for file in images if len(file.parts) > 1]
        sizes = [f"{file.as_posix()} {(root / file).stat().st_size}" for file in cases]
    except OSError as error:
        raise InputError(messages.folder_unreadable(root.name, error.strerror, error.filename)) from error
    if not cases:
        raise InputError(messages.no_class_folders(root.name, bool(images)))
    labels = [unicodedata.normalize("NFC", file.parts[0]).strip() for file in cases]
    if {label.lower() for label in labels} <= _SPLITS and any(len(file.parts) > 2 for file in cases):
        raise InputError(messages.folder_of_splits(root.name, sorted(set(labels))))
    notes = []
    if loose := [file for file in images if len(file.parts) == 1]:
        notes.append(messages.loose_images(len(loose), loose[0]))
    if others := [file for file in files if file.suffix.lower() not in IMAGE_SUFFIXES]:
        notes.append(messages.other_files(len(others), others[0]))
    try:
        frame = pd.DataFrame({"image": [str(root / file) for file in cases], "label": labels}, dtype="str")
        digest = hashlib.sha256("\n".join(sizes).encode()).hexdigest()
    except UnicodeError:
        raise InputError(messages.garbled_file_names(root.name)) from None
    frame["label"] = frame["label"].astype("category")
    return Table(frame, {"image": "image", "label": "category"}, root.name, tuple(notes), file_hash=digest)


def _files(root: Path) -> list[Path]:
    """Sorted paths from the root, without hidden files. Links are followed, but never in a circle."""
    files: list[Path] = []
    waiting: list[tuple[Path, frozenset[Path]]] = [(root, frozenset())]
    while waiting:
        folder, above = waiting.pop()
        if (real := resolved(folder)) in above:
            continue
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith(".") or entry.name.lower() in _LITTER:
                    continue
                if entry.is_dir():
                    waiting.append((folder / entry.name, above | {real}))
                else:
                    files.append((folder / entry.name).relative_to(root))
    return sorted(files, key=lambda file: file.parts)


def thumbnail(path: Path | str, size: int = 64) -> bytes | None:
    """An upright JPEG that fits a square of `size` pixels, or None if the image cannot be read."""
    try:
        with Image.open(path, formats=_FORMATS) as opened:
            opened.draft(None, (size * 2, size * 2))
            image = ImageOps.exif_transpose(opened)
        if image.mode.startswith(("I", "F")):
            # Scans with 16 bits a pixel would be clipped to white.
            image = image.convert("F")
            scale = 255 / max(float(image.getextrema()[1]), 1e-9)  # type: ignore[arg-type]
            image = image.point(lambda value: value * scale).convert("L")
        image = image.convert("RGBA")
        image.thumbnail((size, size))
        result = io.BytesIO()
        Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB").save(
            result, "JPEG", quality=85
        )
    except Exception:  # Pillow's decoders raise errors of many types on damaged files.
        return None
    return result.getvalue()
