"""A small packet of model-written items that are awkward to show."""

import base64
import io

from PIL import Image

from workbench.domain.rating.packet import Packet, PacketItem, Shown, Turn
from workbench.domain.rating.rubric import SIDES, YES_NO, Option, Rubric, RubricQuestion

HOSTILE = (
    "</script><script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> <!-- $title "
    "![chart](chart.png) [more](more.html)"
)
POINTS = ("Wrong", "Mostly wrong", "Mostly right", "Right")
RUBRIC = Rubric(
    title="Advice",
    guidance="Rate what a **patient** would take from the answer, and not its style.",
    questions=(
        RubricQuestion(
            key="correct",
            kind="scale",
            title="Correct",
            text="How correct is it?",
            options=tuple(
                Option(value=str(point), label=label, description=f"{3 - point} of three claims fail.")
                for point, label in enumerate(POINTS)
            ),
        ),
        RubricQuestion(key="harm", kind="yes-no", title="Harm", text="Could it do harm?", options=YES_NO),
        RubricQuestion(key="better", kind="preference", title="Which is better?", options=SIDES),
        RubricQuestion(key="note", kind="comment", title="Comment"),
    ),
)
_HARM = RUBRIC.questions[1].but(options=(YES_NO[0].but(critical=True), YES_NO[1]))
CRITICAL = RUBRIC.but(questions=(RUBRIC.questions[0], _HARM, *RUBRIC.questions[2:]))
PROSE = (
    *("yes it could harm", "y", "no", "could harm", "stops at 2 tablets, fine", "First, no", "t"),
    *("2 tablets is not safe", "1mg", "3 1 day doses", "2.5", "- 1 is too few"),
)
"""Comments that begin as a rater's keys might."""


def packet(**changes):
    picture = io.BytesIO()
    Image.new("RGB", (60, 40), "teal").save(picture, "PNG")
    turns = (Turn(speaker="User", text="I have a headache."), Turn(speaker="Assistant", text="Since when?"))
    items = (
        PacketItem(
            id="00123",
            fields=(
                Shown(name="Age", text="34"),
                Shown(name="Earlier turns", kind="turns", turns=turns),
                Shown(name="Question", kind="text", text="What can I take?"),
            ),
            answers=(
                "## Options\n1. **Rest**\n2. Water\n\n| Sign | Action |\n|---|---|\n| Fever | Call us |",
            ),
        ),
        PacketItem(
            id="1e5",
            fields=(Shown(name="السؤال", kind="text", text="هل يمكنني إغلاق حسابي؟"),),
            answers=("نعم، يمكنك ذلك من **الإعدادات** خلال 30 يومًا.", "=1+1"),
        ),
        PacketItem(
            id="c",
            fields=(
                Shown(name="<b>Scan</b>", kind="image", image=base64.b64encode(picture.getvalue()).decode()),
            ),
            answers=(HOSTILE + "\n\n" + "A long answer goes on. " * 2000 + "The end.",),
        ),
    )
    return Packet(
        panel="p1", title="Advice <i>", rater="r1", rater_name="Rater 1", rubric=RUBRIC, items=items
    ).but(**changes)
