"""What the report holds, and how it looks."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.domain.review_settings import Pin
from workbench.domain.setup import Setup
from workbench.domain.wording import shortened
from workbench.report.outline import APPENDICES, SECTIONS
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Choice, button, clear, column, holding, label, row, text_field
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.report import edit_report

_NO_PINS = "To add a chart with your comment, right-click it on the Results page."


def ask_for_comment(parent: QWidget, session: Session, pin: Pin, *, pinned: bool = False) -> None:
    field = text_field("Comment", "What the reader should see in it")
    field.setText(pin.comment)

    def apply() -> None:
        session.edit(
            lambda setup: edit_report.with_pin(
                setup, pin.but(comment=field.text().strip()), pin if pinned else None
            )
        )
        if not pinned:
            session.tell(
                "good",
                "The chart is pinned to the report.",
                ("Go to Report", lambda: session.went.emit("report")),
            )

    cases = pin.selection.describe(session.setup.naming)
    intro = f"“{pin.title}”, for {cases}. It is drawn afresh from the latest results."
    Dialog(parent, "Pin this chart to the report", intro, field, apply=apply).open()


class LayoutCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__("What goes in it?")
        self._session, self._reading = session, session.job_runner()
        self._length, self._paper = (
            Choice("Length", partial(self._set, "full")),
            Choice("Paper", partial(self._set, "paper"), width=6),
        )
        self._remove_logo = button("Remove logo", partial(self._set, "logo", ""), "link")
        self._sections = {key: QCheckBox(each.title) for key, each in SECTIONS.items() if each.optional}
        self._appendices = {key: QCheckBox(title) for key, title in APPENDICES.items()}
        for field, boxes in (("left_out", self._sections), ("appendices", self._appendices)):
            for key, box in boxes.items():
                box.clicked.connect(partial(self._tick, field, key, box))
        self._pins = column(spacing=2)
        self._contents = holding(
            column(
                label("Sections, where the study has them", "strong"),
                *self._sections.values(),
                label(
                    "The verdict, models and data, what was not tested, and the decision are always in.",
                    "quiet",
                ),
                label("Appendices", "strong"),
                *self._appendices.values(),
                label("Pinned charts", "strong"),
                self._pins,
                spacing=5,
            )
        )
        logo = row(button("Choose a logo…", self._choose_logo, "link"), self._remove_logo, None)
        self.body.addLayout(column(row(self._length, self._paper, grow=0), logo, self._contents))

    def _set(self, field: str, value: object) -> None:
        self._session.edit(lambda setup: edit_report.with_layout(setup, **{field: value}))

    def _tick(self, field: str, key: str, box: QCheckBox) -> None:
        ticked = box.isChecked()
        self._session.edit(
            lambda setup: edit_report.with_listed(setup, field, key, ticked == (field == "appendices"))
        )

    def _choose_logo(self) -> None:
        if path := files.to_open(self, "Choose a logo", "Pictures (*.png *.jpg *.jpeg *.gif *.bmp *.webp)"):
            self._reading.start(lambda *_: edit_report.read_logo(path), partial(self._set, "logo"))

    def show_setup(self, setup: Setup) -> None:
        layout = setup.review.layout
        self._length.offer([(True, "Full review"), (False, "Two-page summary")], layout.full)
        self._paper.offer([("a4", "A4"), ("us-letter", "Letter")], layout.paper)
        self._remove_logo.setVisible(bool(layout.logo))
        self._contents.setVisible(layout.full)
        for key, box in self._sections.items():
            box.setChecked(key not in layout.left_out)
        for key, box in self._appendices.items():
            box.setChecked(key in layout.appendices)
        clear(self._pins)
        for pin in layout.pins:
            edit = button("Comment", partial(ask_for_comment, self, self._session, pin, pinned=True), "link")
            remove = button(
                "Unpin", partial(self._session.edit, partial(edit_report.with_pin, new=None, old=pin)), "link"
            )
            self._pins.addLayout(
                row(label(shortened(pin.comment or pin.title, 80)), edit, remove, spacing=0, grow=0)
            )
        if not layout.pins:
            self._pins.addWidget(label(_NO_PINS, "quiet"))
