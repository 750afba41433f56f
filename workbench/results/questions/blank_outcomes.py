"""Blank outcomes that may mean "no", "none" or 0, and not that the outcome is unknown."""

from collections.abc import Iterator

import pandas as pd

from workbench.domain import assumptions
from workbench.domain.assumptions import BLANK_OUTCOME, UNKNOWN
from workbench.domain.cases import Cases, as_floats, encode
from workbench.domain.labels import label_key
from workbench.domain.open_question import Choice, OpenQuestion, flag
from workbench.domain.wording import quoted, shortened
from workbench.results.questions import value_messages as messages
from workbench.results.questions.columns import before, saved

_OPPOSITES = {"1": "0", "yes": "no", "true": "false", "y": "n", "t": "f", "ja": "nein", "oui": "non"}
_OPPOSITES |= {no: yes for yes, no in _OPPOSITES.items()}
_FEWEST_BLANKS = 5


def _dashes(cases: Cases) -> int:
    """A spreadsheet's accounting format writes 0 as a dash, with or without a currency sign."""
    if (name := cases.setup.outcome) is None or name not in cases.cells.rewritten:
        return 0
    written = cases.cells.text(name)[cases.cells.read[name].isna()].value_counts()
    return int(written[written.index.astype("str").str.fullmatch(r"\W*[-–—]\W*")].sum())


def _likely_label(cases: Cases, frame: pd.DataFrame) -> str | None:
    """What a blank may stand for: an outcome that the column never names, though there should be one."""
    outcomes = frame[cases.setup.outcome]
    blank = outcomes.isna().to_numpy()
    if cases.setup.traits.numeric:
        numbers = as_floats(outcomes)[~blank]
        # As with claims, which are entered only where there was one.
        if blank.mean() >= 0.3 and (numbers > 0).all():
            return "0"
        return "0" if (numbers != 0).all() and _dashes(cases) >= _FEWEST_BLANKS else None
    named = encode(outcomes, label_key)
    for name in saved(cases, "predictions"):
        said = encode(frame[name][blank], label_key)
        if said.names and said.counts.max() >= max(blank.sum() / 2, _FEWEST_BLANKS):
            commonest = said.names[int(said.counts.argmax())]
            if named.find(commonest) is None and named.find(frame[name][~blank].mode().get(0)) is not None:
                return commonest
    if len(named.names) != 1:
        return None
    opposite = _OPPOSITES.get(named.names[0].casefold(), "no")
    return opposite.capitalize() if named.names[0][0].isupper() else opposite


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    setup = cases.setup
    if setup.outcome is None or setup.traits.language:
        return
    frame = before(cases, BLANK_OUTCOME)
    outcomes, key = frame[setup.outcome], assumptions.key(BLANK_OUTCOME, setup.outcome)
    # Not the cells that were said to hold a code for missing.
    blanks, known = int(cases.cells.read[setup.outcome].isna().sum()), int(outcomes.count())
    if not (blanks and known) or (label := _likely_label(cases, frame)) is None:
        return
    if setup.assumptions.get(key, UNKNOWN) != UNKNOWN:
        label = setup.assumptions[key]
    yield OpenQuestion(
        key,
        messages.what_blank_means(setup.outcome),
        (
            Choice(
                label,
                f"It means {quoted(shortened(label, 24))}",
                messages.share_is(label, blanks / (blanks + known)),
                flag("blank-outcome", label),
            ),
            Choice(UNKNOWN, "Not known", messages.cases_left_out(blanks), flag("blank-outcome", UNKNOWN)),
        ),
        evidence=messages.never_named(blanks, len(outcomes), label),
    )
