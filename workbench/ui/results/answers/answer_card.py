"""One model's reply, with its marks, the reason, and the reviewer's own mark."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from workbench.domain.answer_review import AnswerReview
from workbench.domain.marks import Aspect, Mark
from workbench.domain.message import in_full
from workbench.panel import markup
from workbench.results.answers.answer_sheet import Answer
from workbench.results.evaluation import ModelEntry
from workbench.tasks.marking import visible
from workbench.ui.plots.card import Key
from workbench.ui.results.answers.case_list import LOOKS
from workbench.ui.widgets.basics import add_item, button, column, frame, label, menu_button, restyle, row, tip
from workbench.ui.widgets.flow import Flow
from workbench.ui.widgets.pane import Pane

PIXELS = 14
_LONGEST = 30_000
# For each aspect: the good value, and the words for yes, no and unsure.
_WORDS: dict[Aspect, tuple[bool, str, str, str]] = {
    "right": (True, "Right", "Wrong", "Unsure"),
    "grounded": (True, "Keeps to the document", "Strays from the document", "Keeps to the document?"),
    "own": (True, "Passes your question", "Fails your question", "Your question"),
    "refused": (False, "Refused", "Did not refuse", "Perhaps refused"),
}
_MARKERS = {"rule": "a rule", "judge": "the judge (a model)", "person": "you"}


def _reply_html(answer: Answer) -> str:
    said = visible(answer.reply).strip()
    ending = {"failed": "The service gave no reply.", "cut off": "The reply was cut off here."}
    parts = [markup.to_html(said[:_LONGEST]) if said else ""]
    notes = [ending.get(answer.status, "" if said else "The reply is empty.")]
    notes.append("It is too long to show whole. Export has all of it." * (len(said) > _LONGEST))
    parts += [f'<p class="name">{each}</p>' for each in notes if each]
    if answer.passages:
        parts += ['<p class="name">It retrieved:</p>']
        parts += [f"<blockquote>{markup.as_typed(each[:_LONGEST])}</blockquote>" for each in answer.passages]
    if said != answer.reply.strip():
        parts += ['<p class="name">With its reasoning, which is not marked:</p>']
        parts += [f"<blockquote>{markup.as_typed(answer.reply[:_LONGEST])}</blockquote>"]
    return "".join(parts)


def _why(mark: Mark, overruled: Mark | None) -> str:
    if mark.value is None:
        return in_full(mark.reason)
    told = f"Marked by {_MARKERS[mark.by]}. {in_full(mark.reason)}".strip()
    if overruled and overruled.value is not None:
        told += f" {_MARKERS[overruled.by].capitalize()} said {overruled.word()}. {in_full(overruled.reason)}"
    return told


class AnswerCard(QFrame):
    def __init__(
        self, who: ModelEntry, marked: Callable[[Aspect, bool | None], None], comment: Callable[[], None]
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(f"Answer of {who.title}")
        self._marked, self._own = marked, dict[Aspect, bool]()
        self.reply, self.why, self._badges = (
            Pane(f"Reply of {who.title}"),
            label(role="quiet", most=330),
            Flow(),
        )
        self._shown: object = None
        self._buttons: dict[bool, QPushButton] = {}
        for value, text in ((True, "Right"), (False, "Wrong")):
            made = self._buttons[value] = button(text, partial(self.toggle, value), "toggle")
            made.setCheckable(True)
            made.setToolTip(f"Key: {text[0]}. Again takes your mark back.")
        self._more = menu_button("More ▾", self._fill, "link")
        self._comment, self._aspects = comment, list[Aspect]()
        self._yours = frame(
            "",
            row(
                label("Your mark:", "quiet", wrap=False), *self._buttons.values(), self._more, None, spacing=5
            ),
        )
        box = column(
            Key(who), self._badges, self.reply, frame("rule"), self.why, self._yours, spacing=5, grow=2
        )
        box.setContentsMargins(12, 9, 10, 9)
        self.setLayout(box)
        self.setMinimumSize(285, 250)

    def toggle(self, value: bool) -> None:
        self._marked("right", None if self._own.get("right") == value else value)

    def _fill(self, menu: QMenu) -> None:
        add_item(menu, "Comment…", self._comment)
        for aspect in self._aspects:
            menu.addSeparator()
            for value, words in zip((True, False), _WORDS[aspect][1:3], strict=True):
                own = self._own.get(aspect) == value
                add_item(menu, words, partial(self._marked, aspect, None if own else value))
                menu.actions()[-1].setCheckable(True)
                menu.actions()[-1].setChecked(own)

    def show_answer(self, answer: Answer, review: AnswerReview | None, *, blind: bool, active: bool) -> None:
        """`blind` hides the marks until the reviewer has given their own, so that none sways them."""
        self._own = dict(review.marks) if review else {}
        self._aspects = [each for each in answer.marks if each != "right"]
        self.reply.show_html(_reply_html(answer), PIXELS)
        self._yours.setVisible(review is not None)
        for value, each in self._buttons.items():
            each.setChecked(self._own.get("right") == value)
        if bool(self.property("active")) != active:
            restyle(self, "active", active)
        hidden = blind and review is not None and "right" not in self._own
        marks = {} if hidden else answer.marks
        why = (
            "Is it right? Its mark is hidden until you say."
            if hidden
            else _why(marks["right"], answer.overruled)
        )
        if review and review.comment and answer.marks["right"].by != "person":
            why += f" Your comment: {review.comment}"
        self.why.setText(why)
        self.why.setToolTip(tip(why))
        if marks != self._shown:
            self._shown = marks
            self._badges.set_items(self._badge(*each) for each in marks.items() if self._tells(*each))

    @staticmethod
    def _tells(aspect: Aspect, mark: Mark) -> bool:
        if aspect == "refused":
            return mark.value is not False or mark.by == "person"
        return aspect == "right" or mark.by != "rule"

    @staticmethod
    def _badge(aspect: Aspect, mark: Mark) -> QFrame:
        good, yes, no, unsure = _WORDS[aspect]
        level, sign = LOOKS["unsure" if mark.value is None else "right" if mark.value == good else "wrong"]
        if aspect == "refused" and mark.value is not None:  # Refusing may be the right thing.
            level, sign = "note", ""
        made = label(
            f"{sign} {unsure if mark.value is None else yes if mark.value else no}".strip(), wrap=False
        )
        made.setProperty("level", level)
        made.setContentsMargins(7, 2, 7, 2)
        made.setToolTip(tip(_why(mark, None)))
        return made
