"""Files in general, and folders of images."""

from collections.abc import Sequence
from pathlib import Path

from workbench.domain.message import Message, Private, note, problem
from workbench.domain.wording import counted, listed, quoted

_REMEDY = "Choose a table file, or a folder that holds one folder of images for each class."


@note
def about_file(file: Private[str], message: Message) -> str:
    return f"{file or 'In one file'}: {message}"


@problem
def folder_unreadable(folder: str, reason: Private[str], path: Private[str]) -> str:
    cause = f" ({(reason or 'it cannot be opened').lower()}: {path})" if reason or path else ""
    return f"The folder {folder} cannot be read{cause}. {_REMEDY}"


@problem
def no_class_folders(folder: str, has_images: bool) -> str:
    cause = "its images are not sorted into class folders" if has_images else "there are no images in it"
    return f"The folder {folder} cannot be read: {cause}. {_REMEDY}"


@problem
def folder_of_splits(folder: str, splits: Sequence[str]) -> str:
    return (
        f"The folder {folder} is divided into {listed(map(quoted, splits))}, not into classes. "
        "Choose the folder inside it that holds the test images."
    )


@problem
def garbled_file_names(folder: str) -> str:
    return f"The folder {folder} cannot be read: some file names are garbled. Rename those files."


def _such_as(example: Path | None) -> str:
    return f", such as {quoted(example)}" if example else ""


@note
def loose_images(count: int, example: Private[Path]) -> str:
    return f"Left out: {counted(count, 'image')} in no class folder{_such_as(example)}."


@note
def other_files(count: int, example: Private[Path]) -> str:
    return f"Left out: {counted(count, 'file')} of another format{_such_as(example)}."
