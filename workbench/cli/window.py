"""Starting the window, or saying plainly why it cannot start."""

from pathlib import Path

from workbench.cli import messages
from workbench.cli.arguments import COMMANDS
from workbench.domain.errors import InputError
from workbench.system_libraries import has_display, missing_libraries_message


def open_window(path: Path | None) -> int:
    if path is not None and not path.exists():
        raise InputError(messages.neither_file_nor_command(path, COMMANDS))
    if not has_display():
        raise InputError(messages.no_display())
    if message := missing_libraries_message():
        raise InputError(messages.libraries_missing(message))
    from workbench.ui.application import launch

    return launch(path)
