"""Whether a column is the unit: errors cluster by it, and a verdict rests on their being independent."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from workbench.analysis.intervals.intraclass import WIDER, intraclass_correlation, least_that_widens
from workbench.domain.assumptions import key
from workbench.domain.cases import TRANSLATIONS
from workbench.domain.estimate import Estimate
from workbench.domain.open_question import Choice, OpenQuestion, flag
from workbench.domain.setup import Column, Setup
from workbench.domain.time_order import OF_BIRTH
from workbench.intake.column_guesses import words
from workbench.results.evaluation import Evaluation
from workbench.results.questions import hidden_clusters, translations
from workbench.results.questions import row_messages as messages
from workbench.results.questions.columns import unit_codes
from workbench.results.questions.what_if import changes, scored_models
from workbench.tasks.scored import Scored
from workbench.tasks.serial_errors import case_errors

_PLACES = {
    *("hospital", "hosp", "site", "centre", "center", "clinic", "practice", "ward", "facility", "lab"),
    *("institution", "provider", "doctor", "physician", "surgeon", "school", "classroom", "teacher"),
    *("branch", "store", "shop", "office", "plant", "farm", "village", "household", "cluster", "batch"),
    *("trust", "org", "location", "outlet", "dealer", "depot", "factory", "warehouse", "scanner", "team"),
    *("agent", "advisor", "adviser", "operator", "recruiter", "manager", "underwriter", "broker", "nurse"),
    *("clinician", "radiologist", "assessor", "interviewer", "county", "district", "municipality", "town"),
    *("klinik", "krankenhaus", "zentrum", "standort", "filiale", "praxis", "ziekenhuis", "vestiging"),
    *("hopital", "hôpital", "agence", "magasin", "centro", "sucursal", "tienda", "ospedale", "sede"),
}
_OF_A_CODE = {"id", "no", "nr", "num", "number", "code", "cd", "key"}
_OF_TIME = {"year", "yr", "month", "mnth", "week", "day", "hour", "hr", "minute", "time"}
_FEWEST_VALUES, _FEWEST_NUMBERED, _FEWEST_PLACES = 15, 8, 5
_IN_STEP, _MANY_ROWS = 0.75, 20
_OFTEN = 0.3
_MANY_VALUES = 25
"""From here, a column's labels are a sample of such labels, as places are, whatever it is called."""
_STRONG = 0.3
"""An intraclass correlation. Any input makes some cases a little harder, which does not make it a unit."""
_MARKED = 0.08
"""For numbered labels, which may be sites, or only products that differ a little."""
_FAINT = 0.03
"""Below this, noise makes a measurement's smooth effect seem to leap."""
_NEARLY_ALL, _GOES_WITH = 0.8, 0.3
_MOST_LOOKED_AT, _MOST_TRIED = 50_000, 3


def names_a_place(column: Column) -> bool:
    """A number such as `hospital_days` measures something."""
    own = {word.removesuffix("id") or word for word in words(column.name)}
    return bool(own & _PLACES) and (column.kind != "number" or own <= _PLACES | _OF_A_CODE)


def _numbered(values: pd.Series, scored: Scored, rows: np.ndarray) -> bool:
    """Labels such as H01 to H12. Unlike grades, their numbers rank neither outcomes nor errors."""
    usable = scored.usable[rows]
    codes, labels = pd.factorize(values[usable])
    parts = pd.Series(labels.astype("str")).str.extract(r"^(\D+)(\d{1,9})$")
    if len(labels) < _FEWEST_NUMBERED or parts[0].nunique() > 1 or parts[0].hasnans:
        return False
    series = [scored.truth[rows[usable]], *(each for _, each in case_errors(scored, rows[usable]))]
    means = pd.DataFrame(np.column_stack(series)).groupby(codes).mean().reindex(parts.index)
    in_step = means.assign(number=parts[1].astype(int)).corr("spearman")["number"].iloc[:-1].abs() > _IN_STEP
    return not (words(f"{values.name} {parts[0][0]}") & _OF_TIME or in_step.any())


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


def _thin_out(sizes: np.ndarray) -> bool:
    """Whether neighbouring values are about equally common, as along a measurement, and far ones are not."""
    return bool(np.mean(np.diff(np.sqrt(sizes)) ** 2) < np.sqrt(sizes).var())


def _peaks(values: pd.Series) -> bool:
    """As years of school do. Sites that are numbered by their size fall away to one side only."""
    sizes = values.value_counts().sort_index().to_numpy()
    return _thin_out(sizes) and values.min() != 1 and 5 * max(sizes[0], sizes[-1]) < sizes.max()


def _is_a_quantity(values: pd.Series, models: list[Scored], rows: np.ndarray) -> bool:
    """Whether outcomes rise or fall with it, from value to value too, as they do not with a site's number."""
    outcomes = pd.Series(models[0].truth[rows], values.index).where(models[0].known[rows])
    means = outcomes.groupby(values).mean().dropna().rank().to_numpy()
    if len(means) < _FEWEST_PLACES or not np.ptp(means):
        return False
    by_value = abs(np.corrcoef(means, np.arange(len(means)))[0, 1])
    return bool(by_value * np.sqrt(len(means)) > 3 and abs(values.rank().corr(outcomes.rank())) > _GOES_WITH)


def _is_a_grade(values: pd.Series, scored: Scored, rows: np.ndarray) -> bool:
    """Whether the stated risks follow its order, as they do A1 to G5, or the rate of interest for each."""
    if scored.score is None:
        return False
    means = pd.Series(scored.score[rows]).groupby(values.to_numpy()).mean().dropna().rank().to_numpy()
    return (
        len(means) >= _FEWEST_VALUES and abs(pd.Series(means).corr(pd.Series(range(len(means))))) > _IN_STEP
    )


def _strongest(tried: list[tuple[np.ndarray, np.ndarray]], codes: np.ndarray, *, in_order: bool) -> float:
    found = (intraclass_correlation(each, codes[usable], in_order=in_order) for usable, each in tried)
    return max(found, default=0.0)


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
    fine, numbered = {}, set()
    for name, column in columns.items():
        codes, place = unit_codes(own := frame[name].iloc[rows]), names_a_place(column)
        some = column.kind == "category" and _FEWEST_NUMBERED <= codes.max(initial=0) + 1 < _MANY_VALUES
        if some and not place and _numbered(own, models[0], rows):
            numbered.add(name)
        fewest = _FEWEST_PLACES if place else _FEWEST_NUMBERED if name in numbered else _FEWEST_VALUES
        if not fewest + own.isna().sum() <= codes.max(initial=0) + 1 <= len(rows) / 1.5:
            continue
        if place:  # Not stays in hospital, nor years of school.
            counts = _often_none(own, name, 2 * _OFTEN) or (column.kind == "number" and _peaks(own))
            if not counts:
                fine[name] = codes
        elif np.bincount(codes).max() < _NEARLY_ALL * len(rows):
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
        least = _STRONG if values < _MANY_VALUES else min(_STRONG, least_that_widens(len(rows), values))
        least = _MARKED if name in numbered else max(least, _FAINT * numbers)
        if strength > (0 if place else least):
            leaps = _strongest(tried, codes, in_order=numbers)
            companion = _companion(name, fine) if strength > _STRONG and not place else None
            coded = not numbers or (
                leaps > least
                and _may_be_codes(frame[name], name)
                and not _is_a_quantity(frame[name].iloc[rows], models, rows)
            )
            graded = len(rows) > _MANY_ROWS * len(sizes) and _is_a_grade(
                frame[name].iloc[rows], models[0], rows
            )
            if place or ((companion or coded) and not graded):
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


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """At most one, since a study has one unit. It may take the place of a finer one, as a site a person's."""
    cases, models = evaluation.cases, list(scored_models(evaluation).values())
    # Whether rows are translations of one item is the same doubt, and is asked first.
    asked = list(translations.in_cases(cases))
    if not (models and all(each.chosen(cases.setup) for each in asked)):
        return
    for name, companion in _suspects(evaluation, models):
        if any(each.key == key(TRANSLATIONS, name) for each in asked):
            continue
        if (times := _widening(evaluation, name)) >= WIDER:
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
    yield from hidden_clusters.questions(evaluation)
