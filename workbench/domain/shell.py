"""Writing a value so that it can be typed into a command."""

import re
import shlex
import sys


def shell_word(value: str) -> str:
    """Quoted where that is needed. Windows' command prompt knows only double quotes."""
    if sys.platform != "win32":
        return shlex.quote(value)
    return value if re.fullmatch(r"[\w=:,./+-]+", value) else '"' + value.replace('"', '""') + '"'
