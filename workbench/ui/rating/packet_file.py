"""Rating in a packet that came from someone else's study."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from workbench.domain.errors import InputError
from workbench.domain.rating.packet import Entry, Packet
from workbench.panel.rating_session import RatingSession
from workbench.paths import resolved
from workbench.storage import packets
from workbench.ui import messages
from workbench.ui.rating.rater_view import RaterView
from workbench.ui.widgets import files

_ATTACHMENT_FOLDERS = ("content.outlook", "inetcache", "mail downloads")


def _fleeting(path: Path) -> bool:
    """Mail programs open an attachment in a folder that they later empty."""
    place = resolved(path)
    mailed = any(name in str(place).casefold() for name in _ATTACHMENT_FOLDERS)
    return mailed or place.is_relative_to(resolved(Path(tempfile.gettempdir())))


def packet_view(
    packet: Packet, path: Path, close: Callable[[], None], reopen: Callable[[Path], None]
) -> RaterView:
    may_be_sent = False

    def save(entry: Entry) -> None:
        nonlocal may_be_sent
        packets.add_entry(path, entry)
        if may_be_sent:
            may_be_sent = False
            rater_view.notice.say("caution", messages.sent_copy_outdated())

    def note_ready() -> None:
        nonlocal may_be_sent
        may_be_sent = True

    rating_session = RatingSession(packet, save)
    may_be_sent = rating_session.item is None

    def save_copy() -> None:
        if copy := files.to_save(
            rater_view, "Save a copy, and go on in it", path.stem, {packets.SUFFIX: "Packet"}
        ):
            try:
                packets.write_packet(
                    packet.model_copy(update={"entries": tuple(rating_session.history)}), copy
                )
            except InputError as error:
                rater_view.notice.say("problem", error.message)
            else:
                reopen(copy)

    def show_folder() -> None:
        note_ready()
        QDesktopServices.openUrl(QUrl.fromLocalFile(path.absolute().parent))

    farewell = (
        "Your ratings are saved in the packet itself. Send this file back to the "
        f"organiser:\n{path.absolute()}"
    )
    rater_view = RaterView(
        rating_session,
        [("Show the file", show_folder), ("Save a copy…", save_copy), ("Close", close)],
        farewell,
    )
    rater_view.ended.connect(note_ready)
    if not (writable := os.access(path, os.W_OK)) or _fleeting(path):
        rater_view.notice.say("caution", messages.packet_at_risk(writable), [("Save a copy…", save_copy)])
    return rater_view
