"""The file of a study that one command makes, reads and throws away."""

from pathlib import Path

from workbench.storage.study_file import StudyFile


class ScratchFile(StudyFile):
    """It holds no table of cases, since the open study has those in memory and nobody will open it again."""

    _COMPRESSION = "none"

    def __init__(self, path: Path, *, writable: bool = True) -> None:
        super().__init__(path, writable=writable)
        self._connection.execute("PRAGMA synchronous = OFF")

    def copy_to(self, path: Path) -> None:
        raise NotImplementedError("A copy would lack its cases.")
