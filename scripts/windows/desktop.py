"""Seeing the windows of other programs, and typing into them. This runs on Windows, or under Wine."""

import ctypes
import sys
import time
from ctypes import wintypes
from dataclasses import dataclass
from pathlib import Path

assert sys.platform == "win32"

TAB, ENTER, SHIFT, CONTROL, ALT, SPACE = 0x09, 0x0D, 0x10, 0x11, 0x12, 0x20
END, HOME = 0x23, 0x24
_EXTENDED, _KEY_UP, _CLOSE = 1, 2, 0x10
_user = ctypes.WinDLL("user32")


@dataclass(frozen=True)
class Window:
    handle: int
    title: str
    kind: str
    process: int

    def close(self) -> None:
        _user.PostMessageW(self.handle, _CLOSE, 0, 0)

    def press(self, *keys: int) -> None:
        """All at once, as in Ctrl+P."""
        _user.SetForegroundWindow(self.handle)
        for key in keys:
            _user.keybd_event(key, 0, _EXTENDED * (key in (END, HOME)), 0)
        for key in reversed(keys):
            _user.keybd_event(key, 0, _EXTENDED * (key in (END, HOME)) | _KEY_UP, 0)
        time.sleep(0.05)

    def type(self, text: str) -> None:
        for letter in text:
            shifted, key = divmod(_user.VkKeyScanW(ord(letter)) & 0x1FF, 0x100)
            self.press(*[SHIFT] * shifted, key)

    def photograph(self, path: Path) -> None:
        from PIL import ImageGrab

        box = wintypes.RECT()
        _user.GetWindowRect(self.handle, ctypes.byref(box))
        ImageGrab.grab((box.left, box.top, box.right, box.bottom)).save(path)


def windows(within: Window | None = None) -> list[Window]:
    """Those that are visible: the top ones, or the controls of one."""
    found = []

    def note(handle: int, _: int) -> bool:
        if _user.IsWindowVisible(handle):
            title, kind = ctypes.create_unicode_buffer(500), ctypes.create_unicode_buffer(100)
            process = wintypes.DWORD()
            _user.GetWindowTextW(handle, title, len(title))
            _user.GetClassNameW(handle, kind, len(kind))
            _user.GetWindowThreadProcessId(handle, ctypes.byref(process))
            found.append(Window(handle, title.value, kind.value, process.value))
        return True

    callback = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)(note)
    if within:
        _user.EnumChildWindows(within.handle, callback, 0)
    else:
        _user.EnumWindows(callback, 0)
    return found
