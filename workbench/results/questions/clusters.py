"""Whether a column is the unit: errors cluster by it, and a verdict rests on their being independent."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from workbench.domain.assumptions import key
from workbench.domain.cases import TRANSLATIONS
from workbench.domain.estimate import Estimate
from workbench.domain.open_question import Choice, OpenQuestion, flag
from workbench.domain.setup import Column, Setup
from workbench.domain.time_order import OF_BIRTH
from workbench.intake.column_guesses import words
from workbench.results.evaluation import Evaluation
from workbench.results.questions import row_messages as messages
from workbench.results.questions import translations
from workbench.results.questions.what_if import changes, rests_on
from workbench.tasks.scored import Scored
from workbench.tasks.serial_errors import case_errors

_PLACES = {
    *("hospital", "hosp", "site", "centre", "center", "clinic", "practice", "ward", "facility", "lab"),
    *("institution", "provider", "doctor", "physician", "surgeon", "school", "classroom", "teacher"),
    *("branch", "store", "shop", "office", "plant", "farm", "village", "household", "cluster", "batch"),
    *("trust", "org", "location", "outlet", "dealer", "depot", "factory", "warehouse", "scanner", "team"),
    *("agent", "advisor", "adviser", "operator", "recruiter", "manager", "underwriter", "broker", "nurse"),
    *("clinician", "radiologist", "assessor", "interviewer", "county", "district", "municipality", "town"),
}
_OF_A_CODE = {"id", "no", "nr", "num", "number", "code", "cd", "key"}
_OF_TIME = {"year", "yr", "month", "mnth", "week", "day", "hour", "hr", "minute", "time"}
_FEWEST_VALUES, _FEWEST_PLACES = 15, 5
_OFTEN = 0.3
_MANY_VALUES = 25
"""From here, a column's labels are a sample of such labels, as places are, whatever it is called."""
_STEM = r"^(.*?\d+)\D+\d"
_STRONG = 0.3
"""An intraclass correlation. Any input makes some cases a little harder, which does not make it a unit."""
_FAINT = 0.03
"""Below this, noise makes a measurement's smooth effect seem to leap."""
_LEVEL, _WIDER = 0.001, 1.3
_MOST_LOOKED_AT, _STEMS_LOOKED_AT, _MOST_TRIED = 50_000, 10_000, 3


def names_a_place(column: Column) -> bool:
    """A number such as `hospital_days` measures something."""
    own = {word.removesuffix("id") or word for word in words(column.name)}
    return bool(own & _PLACES) and (column.kind != "number" or own <= _PLACES | _OF_A_CODE)


def _often_none(values: pd.Series, name: str, share: float) -> bool:
    coded = words(name) & _OF_A_CODE and not name.casefold().startswith(("num", "no_of"))
    return not coded and bool((values == 0).mean() > share)


def _may_be_codes(values: pd.Series, name: str) -> bool:
    """Not an amount that many cases lack, such as a capital loss."""
    if _often_none(values, name, _OFTEN):
        return False
    return not words(name) & _OF_TIME and bool(
        (pd.to_numeric(values, errors="coerce").dropna() % 1 == 0).all()
    )


def _codes(values: pd.Series) -> np.ndarray:
    """Each blank stands alone, as it does in a unit column."""
    codes, distinct = pd.factorize(values, sort=values.dtype.kind in "iuf")
    blank = codes < 0
    codes[blank] = len(distinct) + np.arange(blank.sum())
    return codes


def _thin_out(sizes: np.ndarray) -> bool:
    """Whether neighbouring values are about equally common, as along a measurement, and far ones are not."""
    return bool(np.mean(np.diff(np.sqrt(sizes)) ** 2) < np.sqrt(sizes).var())


def _correlation(values: np.ndarray, codes: np.ndarray, *, in_order: bool) -> float:
    """The intraclass correlation by analysis of variance; 0 where chance could explain it.

    With `in_order`, also 0 unless neighbours differ about as any two do (von Neumann, 1941). Errors change
    smoothly with a measurement such as age, and leap from one site's number to the next.
    """
    size, counts = len(values), np.bincount(codes)
    count = np.count_nonzero(counts)
    if not (1 < count < size and np.isfinite(values).all() and np.ptp(values)):
        return 0.0
    values = values / np.abs(values).max()
    means = (np.bincount(codes, values) / np.maximum(counts, 1))[codes]
    between = ((means - values.mean()) ** 2).sum() / (count - 1)
    if in_order:
        held = counts[counts > 0]
        steps = np.diff(np.bincount(codes, values)[counts > 0] / held) ** 2 / (1 / held[1:] + 1 / held[:-1])
        if steps.mean() < between / 2:
            return 0.0
        # By the upper quartile, which for squared noise is 1.32, so that a few steep steps do not count.
        between = min(between, np.quantile(steps, 0.75) / 1.32)
    within = max(((values - means) ** 2).sum() / (size - count), 1e-24)
    if fdtrc(count - 1, size - count, between / within) > _LEVEL:
        return 0.0
    usual = (size - counts @ counts / size) / (count - 1)
    return float((between - within) / (between + (usual - 1) * within))


def _strongest(tried: list[tuple[np.ndarray, np.ndarray]], codes: np.ndarray, *, in_order: bool) -> float:
    return max((_correlation(each, codes[usable], in_order=in_order) for usable, each in tried), default=0.0)


def _companion(name: str, fine: dict[str, np.ndarray]) -> str | None:
    """Another column whose values repeat with this one's, as after a join that multiplied the rows."""
    own = fine[name]
    shuffled, count = np.random.default_rng(0).permutation(own), int(own.max()) + 1
    for other in (each for each in fine if each != name):
        pairs, by_chance = (len(pd.unique(fine[other] * count + each)) for each in (own, shuffled))
        if pairs <= min(len(own), 1.3 * by_chance) / 2 and pairs <= 2 * count:
            return other
    return None


def _suspects(evaluation: Evaluation, models: list[Scored]) -> list[tuple[str, str | None]]:
    """Columns by which errors cluster, each with any companion. Places come first, then the strongest."""
    frame = evaluation.cases.frame
    rows = np.flatnonzero(np.logical_or.reduce([each.usable for each in models]))
    if (units := evaluation.cases.units) is not None:  # Rows of one person err alike, whatever they share.
        rows = np.sort(rows[np.unique(units[rows], return_index=True)[1]])
    if len(rows) > _MOST_LOOKED_AT:
        rows = np.sort(np.random.default_rng(0).choice(rows, _MOST_LOOKED_AT, replace=False))
    # Other dates are allowed for as time. A column that the user kept as an input is answered for already.
    columns = {
        each.name: each
        for each in evaluation.setup.columns
        if each.role in ("input", "withheld", "context", "ignored")
        and not (each.chosen and each.role == "input")
        and each.kind != "image"
        and (each.kind != "date" or OF_BIRTH.search(each.name))
        and each.name in frame.columns
    }
    fine = {}
    for name, column in columns.items():
        codes = _codes(frame[name].iloc[rows])
        if names_a_place(column) and _often_none(frame[name].iloc[rows], name, 2 * _OFTEN):
            continue  # Stays in hospital, and not the hospital.
        fewest = _FEWEST_PLACES if names_a_place(column) else _FEWEST_VALUES
        count = codes.max(initial=0) + 1
        if fewest + frame[name].iloc[rows].isna().sum() <= count <= len(rows) / 1.5:
            fine[name] = codes
    if not fine:
        return []
    errors = [
        (usable, values)
        for each in models
        if (usable := each.usable[rows]).any()
        for _, values in case_errors(each, rows[usable])
    ]
    # Rates of decisions rest on the decisions, which any input sways. So only places are tried on them.
    decisions = [
        (each.usable[rows], each.answer[rows][each.usable[rows]] == favoured)
        for each in models
        if (favoured := evaluation.cases.classes.find(evaluation.task.favourable or "")) is not None
        and each.answer is not None
    ]
    found = []
    for name, codes in fine.items():
        place, numbers = names_a_place(columns[name]), columns[name].kind == "number"
        tried = [(usable, each.astype(float)) for usable, each in (*errors, *decisions * place)]
        strength = _strongest(tried, codes, in_order=False)
        sizes = np.bincount(codes[frame[name].iloc[rows].notna().to_numpy()])
        values = 0 if numbers and _thin_out(sizes) else len(sizes)
        # Less than this would not make a range much wider.
        least = _STRONG if values < _MANY_VALUES else min(_STRONG, (_WIDER**2 - 1) / (len(rows) / values - 1))
        least = max(least, _FAINT * numbers)
        if strength > (0 if place else least):
            leaps = _strongest(tried, codes, in_order=numbers)
            companion = _companion(name, fine) if strength > _STRONG and not place else None
            if place or companion or not numbers or (leaps > least and _may_be_codes(frame[name], name)):
                found.append((not place, -strength, name, companion))
    return [(name, companion) for _, _, name, companion in sorted(found)[:_MOST_TRIED]]


def _width(figure: Estimate) -> float:
    return 0.0 if figure.low is None or figure.high is None else figure.high - figure.low


def _as_unit(name: str, setup: Setup) -> Setup:
    """A person's id that was the unit is no input."""
    if former := setup.only("unit"):
        setup = setup.with_column(former, role="ignored", chosen=True)
    return setup.with_column(name, role="unit", chosen=True)


def _widening(evaluation: Evaluation, column: str) -> float:
    """How many times as wide, at most, the range of a changed verdict is with that unit."""
    changed = changes(evaluation, _as_unit(column, evaluation.setup))
    pairs = (pair for now, then in changed for pair in zip(now, then, strict=False))
    return max((_width(then) / _width(now) for now, then in pairs if _width(now)), default=0.0)


def _by_stem(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """An id such as `patient12_slice3` may be all that shows the unit."""
    cases = evaluation.cases
    if cases.units is not None or not (name := cases.setup.only("id")) or name not in cases.frame:
        return

    def stems(rows: np.ndarray) -> pd.Series:
        return cases.frame[name].iloc[rows].astype("str").str.extract(_STEM)[0]

    if stems(np.arange(min(len(cases), 20))).isna().any():
        return
    rows = np.arange(0, len(cases), len(cases) // _STEMS_LOOKED_AT + 1)
    if not _FEWEST_VALUES <= (codes := _codes(stems(rows))).max() + 1 <= len(rows) / 1.5:
        return
    for who in evaluation.models:
        scored = evaluation.supplied.scored(who.name)
        if not (scored and len(scored.known) == len(cases) and (usable := scored.usable[rows]).any()):
            continue
        if _strongest(
            [(usable, each) for _, each in case_errors(scored, rows[usable])], codes, in_order=False
        ):
            design = replace(scored.design, units=(units := _codes(stems(np.arange(len(cases))))))
            if rests_on(evaluation, who.name, replace(scored, design=design, _memo={})):
                evidence = messages.errors_cluster(len(cases), int(units.max()) + 1, None)
                apart = Choice("no", "Separate cases", messages.rows_stand_alone())
                yield OpenQuestion(
                    f"unit:{name}", messages.is_its_start_the_unit(name), (apart,), evidence=evidence
                )
                return


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """At most one, since a study has one unit. It may take the place of a finer one, as a site a person's."""
    cases = evaluation.cases
    found = (evaluation.supplied.scored(who.name) for who in evaluation.models)
    models = [each for each in found if each and len(each.known) == len(cases)]
    # Whether rows are translations of one item is the same doubt, and is asked first.
    asked = list(translations.in_cases(cases))
    if not (models and all(each.chosen(cases.setup) for each in asked)):
        return
    for name, companion in _suspects(evaluation, models):
        if any(each.key == key(TRANSLATIONS, name) for each in asked):
            continue
        if (times := _widening(evaluation, name)) >= _WIDER:
            effect = messages.ranges_widen(times)
            yield OpenQuestion(
                f"unit:{name}",
                messages.is_the_unit(name),
                (
                    Choice(
                        "yes", "They belong together", effect, flag("unit", name), partial(_as_unit, name)
                    ),
                    Choice("no", "Separate cases", messages.rows_stand_alone()),
                ),
                evidence=messages.errors_cluster(len(cases), int(cases.frame[name].nunique()), companion),
            )
            return
    yield from _by_stem(evaluation)
