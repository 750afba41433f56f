"""Parse a command and start it. Everything heavy is imported late, so that the window opens quickly."""

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from workbench.cli import messages, tools
from workbench.cli.arguments import COMMANDS, parser, window_parser
from workbench.cli.terminal import explained, prepare_streams, tell
from workbench.domain.errors import InputError


@contextmanager
def _lasting() -> Iterator[None]:
    """What is made within lives as long as the process, so Python's collector need never look through it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command or opens the window, and returns the exit status."""
    given = list(sys.argv[1:] if arguments is None else arguments)
    prepare_streams()
    if given == ["_worker"]:
        from workbench.engine.host.child_process import serve

        return serve()
    try:
        if given and given[0] in (*COMMANDS, "-h", "--help", "--version"):
            options = parser().parse_args(given)
            if options.command in tools.TOOLS:
                return tools.start(options)
            if arguments is None:
                # Idle maths threads otherwise spin for a tenth of a second. NumPy reads it when imported.
                os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
            with _lasting() if arguments is None else nullcontext():
                from workbench.cli.read_ahead import begin_reading
                from workbench.engine.host.memory_watch import reuse_freed

                if arguments is None:  # Otherwise the process is the caller's.
                    reuse_freed()
                begin_reading(options)
                from workbench.cli.commands import start

            return start(options)
        from workbench.cli.window import open_window

        if len(given) > 1 or (given and given[0].startswith("-")):
            raise InputError(messages.unknown_command(given[0], COMMANDS))
        return open_window(window_parser().parse_args(given).study)
    except InputError as error:
        tell(explained(error), "error")
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from workbench.workspace.unexpected_errors import message_for

        tell(message_for(error), "error")
        return 70
