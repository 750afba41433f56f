"""The record that someone has changed a study's settings in the window, as no command would do again."""

from datetime import datetime

from workbench.domain.frozen import Frozen


class HandEdits(Frozen):
    """When the first change was made, each time that the study was open."""

    sessions: tuple[datetime, ...] = ()
