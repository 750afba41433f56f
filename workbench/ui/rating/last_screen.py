"""What a rater sees after the last item: how to hand in, and whatever is left to look at."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.panel.rating_session import RatingSession
from workbench.ui.widgets.basics import button, column, frame, holding, label, row

Visit = Callable[[Sequence[int], int], object]
"""Goes through some places, or all if there are none, from the one given."""
_MOST_LISTED = 5


def _listed(heading: str, places: list[int], visit: Visit) -> QWidget:
    links = [
        button(f"Item {place + 1:,}", partial(visit, places, place), "link", f"{heading}: item {place + 1:,}")
        for place in places[:_MOST_LISTED]
    ]
    more = [label("…", "quiet", wrap=False)] if len(places) > _MOST_LISTED else []
    through = button("Go through these", partial(visit, places, places[0]), name=f"Go through: {heading}")
    title = label(f"{heading}: {len(places):,}", "strong", wrap=False)
    title.setMinimumWidth(200)
    card = frame("card", row(title, *links, *more, None, through, spacing=2))
    card.setContentsMargins(14, 8, 10, 8)
    return card


def last_screen(rating_session: RatingSession, farewell: str, visit: Visit) -> QWidget:
    done, count = rating_session.done, len(rating_session.packet.items)
    title = "That is all. Thank you." if done == count else f"You have rated {done:,} of {count:,}."
    words = label(farewell, "lead")
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    lists = [_listed(heading, places, visit) for heading, places in rating_session.loose_ends.items()]
    again = [button("Look through from the start", partial(visit, (), 0))] if count else []
    screen = holding(column(label(title, "hero"), words, *lists, row(*again, None), spacing=10))
    screen.setFixedWidth(740)
    return screen
