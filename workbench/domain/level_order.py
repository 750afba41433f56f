"""The order of classes such as triage levels: as it is typed, and as their names suggest."""

import csv
import io
import re
from collections.abc import Sequence

_SCALES = (
    "none|no|absent|normal|healthy minimal|negligible|trace|very_low|lowest "
    "mild|minor|low|slight|small|light "
    "moderate|medium|med|mid|middle|intermediate|average high|major|serious|large|heavy|marked "
    "severe|very_high|highest very_severe|critical|extreme|proliferative fatal|catastrophic|blocker",
    "self_care non_urgent|not_urgent|routine less_urgent|standard|semi_urgent|soon urgent very_urgent "
    "emergent|emergency immediate|resuscitation|critical",
    "terrible|very_poor|very_bad poor|bad fair|ok|okay|average|neutral good very_good|great excellent",
    "strongly_disagree disagree somewhat_disagree neutral|neither somewhat_agree agree strongly_agree",
    "very_dissatisfied dissatisfied neutral satisfied very_satisfied",
    "very_negative negative neutral positive very_positive",
    "never rarely sometimes often always",
    "green yellow amber|orange red",
    "bronze silver gold platinum",
    "beginner|novice|easy intermediate|medium advanced|hard expert",
    "xs s m l xl xxl",
    "i ii iii iv v vi",
    "aaa aa a bbb bb b ccc cc c d",
    "a b c d e f g",
)
"""Steps are parted by spaces, and the names of one step by bars."""
_STEPS = [
    {name.replace("_", " "): step for step, names in enumerate(scale.split()) for name in names.split("|")}
    for scale in _SCALES
]
_MOST_LEVELS = 12


def parse_order(text: str) -> list[str]:
    """A level that holds a comma is put in double quotes."""
    line = " ".join(text.splitlines())
    levels = next(csv.reader([line], delimiter="," if "," in line else ";", skipinitialspace=True), [])
    return [level.strip() for level in levels if level.strip()]


def order_text(levels: Sequence[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(levels)
    return line.getvalue()


def _numbered(names: Sequence[str]) -> Sequence[float | None]:
    """Such as 3, "level 3" or "3 - urgent". Numbers at uneven distances are codes."""
    found = [re.search(r"(?:^-)?\d+(?:\.\d+)?", name) for name in names]
    numbers = [float(each[0]) for each in found if each]
    gaps = [high - low for low, high in zip(sorted(numbers), sorted(numbers)[1:], strict=False)]
    return numbers if len(numbers) == len(names) and max(gaps) <= 2 * min(gaps) else [None]


def likely_order(classes: Sequence[str]) -> list[str]:
    """The classes from lowest to highest, or nothing where their names suggest no order."""
    if not 3 <= len(classes) <= _MOST_LEVELS:
        return []
    words = [re.findall(r"[^\W_]+", name.casefold()) for name in classes]
    shared = set(words[0]).intersection(*words)
    own = [" ".join(word for word in each if word not in shared) for each in words]
    for steps in (_numbered(classes), *([scale.get(name) for name in own] for scale in _STEPS)):
        if None not in steps and len(set(steps)) == len(classes):
            return [name for _, name in sorted(zip(steps, classes, strict=True))]
    return []
