"""Where the installed application starts: as the portable one does, but for what is here."""

import io
import ntpath
import sys
from pathlib import Path

from portable import entry


def changed_path(path: str, folder: str, *, wanted: bool) -> str:
    """The PATH with that folder at its end, or without it. All else stays as it was written."""
    entries = path.split(";") if path else []
    others = [each for each in entries if ntpath.normcase(each).rstrip("\\") != ntpath.normcase(folder)]
    return ";".join([*others, folder] if wanted else others)


if sys.platform == "win32":
    import ctypes
    import winreg

    def _change_path(*, wanted: bool) -> None:
        """Not left to NSIS, which would cut a long PATH short."""
        with winreg.CreateKeyEx(winreg.HKEY_CURRENT_USER, "Environment", access=winreg.KEY_ALL_ACCESS) as key:
            try:
                old, kind = winreg.QueryValueEx(key, "Path")
            except FileNotFoundError:
                old, kind = "", winreg.REG_EXPAND_SZ
            if new := changed_path(old, str(Path(sys.executable).parent), wanted=wanted):
                winreg.SetValueEx(key, "Path", 0, kind, new)
            elif old:
                winreg.DeleteValue(key, "Path")

    def _open_window() -> int:
        """With no console, the reason why the window did not open would go unseen."""
        sys.stderr = said = io.StringIO()
        status = entry.main()
        if status and "error: " in said.getvalue():
            reason = said.getvalue().rpartition("error: ")[2]
            ctypes.windll.user32.MessageBoxW(None, reason, "Evaluation Workbench", 0x10)
        return status

    def main() -> int:
        # This tells the program that it is its own Python, and that nothing can be added to it.
        sys.frozen = True  # type: ignore[attr-defined]
        match sys.argv[1:]:
            case ["_path", ("add" | "remove") as change]:
                _change_path(wanted=change == "add")
                return 0
            case [] if sys.stderr is None:
                return _open_window()
            case [file] if sys.stderr is None and Path(file).is_absolute():
                return _open_window()
        return entry.main()

    if __name__ == "__main__":
        sys.exit(main())
