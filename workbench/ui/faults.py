"""What the window says about an error."""

from workbench.workspace.unexpected_errors import message_for

__all__ = ["message_for"]
