"""Checks of the test itself: columns that give away the outcome, and rows that are repeated."""

from collections.abc import Iterator

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.number_format import shown
from workbench.domain.setup import Column, Setup
from workbench.domain.wording import quoted
from workbench.intake import column_guesses, duplicate_rows, leakage
from workbench.tasks import task_for
from workbench.workspace.study import Study

_SLIGHT = 0.005
_COPIES_DESPITE_IDS = 0.05


def screened(study: Study, setup: Setup) -> Setup:
    """Suspect columns are withheld until the user restores them."""
    cases = study.cases(setup)
    suspects = dict(_restating(cases))
    try:
        task = task_for(cases)
    except InputError:
        pass  # Nothing can give away an outcome that is not yet set.
    else:
        suspects |= {} if task.language else dict(_giving_away(cases, task.numeric))

    def judged(column: Column) -> Column:
        caution, withhold = suspects.get(column.name, ("", False))
        if column.chosen or column.role not in ("input", "withheld"):
            return column.but(caution=caution)
        return column.but(caution=caution, role="withheld" if withhold else "input")

    setup = setup.but(columns=tuple(map(judged, setup.columns)))
    found = list(_repeats(study, study.cases(setup)))
    return setup.but(
        cautions=tuple(text for text, serious in found if serious),
        remarks=tuple(text for text, serious in found if not serious),
    )


def _candidates(setup: Setup) -> list[str]:
    return [
        c.name for c in setup.columns if c.role in ("input", "withheld") and c.kind not in ("text", "image")
    ]


def _giving_away(cases: Cases, numeric: bool) -> Iterator[tuple[str, tuple[str, bool]]]:
    for name, reached in leakage.find_leakage(cases, _candidates(cases.setup), numbers=numeric).items():
        figure = (
            f"R² of {shown(reached, 'index')}" if numeric else f"{shown(reached, 'share')} balanced accuracy"
        )
        text = f"The column {quoted(name)} alone gives away the outcome ({figure})"
        yield name, (f"{text}, so it may be known only afterwards.", True)


def _restating(cases: Cases) -> Iterator[tuple[str, tuple[str, bool]]]:
    setup = cases.setup
    scores = [spec.settings.get("scores") for spec in setup.models if spec.saved]
    for score in (str(name) for name in scores if name in cases.frame.columns):
        for name in _candidates(setup):
            if leakage.restates(cases.frame[name], cases.frame[score]):
                related = bool(column_guesses.words(name) & column_guesses.words(score))
                yield (
                    name,
                    (
                        f"The column {quoted(name)} only restates the score {quoted(score)} in ranges.",
                        related,
                    ),
                )


def _repeats(study: Study, cases: Cases) -> Iterator[tuple[str, bool]]:
    """Each sentence, and whether it is serious."""
    setup, total = cases.setup, len(cases)

    def judged(count: int, fact: str, harm: str) -> tuple[str, bool]:
        serious = count >= _SLIGHT * total
        return f"{count:,} of {total:,} {fact}. {harm if serious else 'So few hardly matter.'}", serious

    # Where ids vouch for the rows, only wholesale copying casts doubt on them.
    named = setup.only("id") or setup.only("unit")
    if (copied := duplicate_rows.copied_rows(cases)) > (_COPIES_DESPITE_IDS * total if named else 0):
        fact = f"rows {'repeats' if copied == 1 else 'repeat'} an earlier row"
        harm = "If they are copies, the same evidence is counted again and the ranges are too narrow."
        yield judged(copied, f"{fact} in all but {quoted(named)}" if named else fact, harm)
    if setup.training and (
        seen := int(duplicate_rows.overlap(cases, study.frame(setup.training)).in_cases.sum())
    ):
        fact = f"cases also {'appears' if seen == 1 else 'appear'} in the training file"
        yield judged(seen, fact, "A model does better on cases that it was trained on than it will in use.")
