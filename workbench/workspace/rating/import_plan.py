"""Guessing how a spreadsheet of ratings is laid out, and what importing it would add."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.domain.errors import InputError
from workbench.domain.labels import label_key
from workbench.domain.message import Message
from workbench.domain.rating.panel import CRITICAL, METRIC, Imported
from workbench.domain.rating.rubric import Rubric, RubricQuestion
from workbench.domain.setup import Setup
from workbench.domain.table import Table
from workbench.domain.wording import listed, quoted
from workbench.intake.rating_tables import (
    A_MODEL,
    ColumnOrValue,
    RatingCell,
    RatingLayout,
    as_imported,
    guessed_question,
    match_ratings,
)
from workbench.panel.rubrics import free_key
from workbench.results.evaluation import Evaluation
from workbench.results.ratings.panel_results import answer_text
from workbench.workspace.rating import messages
from workbench.workspace.rating.import_checks import check_guessed, check_replies, check_sides
from workbench.workspace.rating.importing import with_imported
from workbench.workspace.study import Study

_RATER = r"(rater|annotator|reviewer|expert|coder|worker|judge|assessor)s?"
_QUESTION = r"question|criterion|criteria|dimension|aspect|metric"
_MOST_QUESTIONS = 30
MERITS = re.compile(
    r"(?:[\W\d_]|overall|answer|reply|response|rating|score|stars|quality|(?:help|use|truth|faith)ful(?:ness)?"
    r"|accura(?:cy|te)|(?:correct|complete|polite|clear|concise|grounded|appropriate)(?:ness)?|clarity|tone"
    r"|empathy|relevan(?:ce|t)|fluency|coherence|safety|satisfaction|csat)+",
    re.I,
)
"""Titles under which more is plainly better. Under "Severity" or "Rank" it is not."""


@dataclass(frozen=True)
class Plan:
    """What importing a file would add, for the user to check first."""

    rubric: Rubric
    rows: list[Imported]
    notes: list[Message]
    guessed: tuple[RubricQuestion, ...]
    """The questions that were made from the file, whose meaning only the user can tell."""
    kept: tuple[RubricQuestion, ...]
    """The questions of a panel that has not started, which the file answers."""
    every_case: bool
    example: Message
    """One rating beside the answer that it was matched to, which shows up a wrong match."""

    def describe(self) -> Message:
        rows = [row for row in self.rows if row.answers]
        raters, cases = {row.rater for row in rows}, {row.row for row in rows}
        models = dict.fromkeys(model for row in rows for model in row.models)
        asked = len({key for row in rows for key in row.answers})
        return messages.ratings_found(len(rows), asked, len(raters), len(cases), list(models))


def results(study: Study) -> Evaluation:
    """The latest full run, whose answers imported ratings refer to."""
    if study.run is None or study.run.sampled_from:
        raise InputError(messages.import_needs_run())
    return study.unrated()


def frozen_rubric(study: Study) -> Rubric | None:
    """The rubric that imported ratings must fit, if people's rating has started."""
    record = study.ratings
    return record.panel.rubric if record and record.panel.started and not record.simulated else None


def drafted_rubric(study: Study) -> Rubric:
    """Of a panel that imported ratings would replace. Criteria may already be set on its questions."""
    return study.ratings.panel.rubric if study.ratings and not frozen_rubric(study) else Rubric()


def _case_columns(table: Table, evaluation: Evaluation) -> tuple[str, str | None]:
    """The pair of columns with the most values in common, preferring like names and the study's id."""
    frame, best = evaluation.cases.frame, (0.0, str(table.frame.columns[0]), evaluation.setup.only("id"))
    theirs = {name: set(map(label_key, table.frame[name].dropna().unique()[:500])) for name in table.frame}
    for column in evaluation.setup.columns:
        if column.role == "answers" or not frame[column.name].is_unique:
            continue
        known = set(map(label_key, frame[column.name].dropna()))
        for name, values in theirs.items():
            fit = len(values & known) / max(len(values), 1)
            # Ratings from 1 to 5 are among the ids from 1 to 500 too, but are few, and seldom come first.
            named = (label_key(name) == label_key(column.name)) + 0.5 * (name == table.frame.columns[0])
            score = fit * (1 + len(values) / max(*map(len, theirs.values()), 1) + named)
            if fit > 0.5 and (score := score + 0.1 * (column.role == "id")) > best[0]:
                best = score, name, column.name
    return best[1:]


def guessed_layout(study: Study, table: Table) -> RatingLayout:
    """Which columns hold the case, model, rater, question and ratings, by their names and values."""
    evaluation, frame, rubric = results(study), table.frame, frozen_rubric(study)
    case, matches = _case_columns(table, evaluation)
    models, free = [who.name for who in evaluation.models], [name for name in frame if name != case]
    if not models:
        raise InputError(messages.import_needs_model())

    def take(names: list[str]) -> ColumnOrValue | None:
        if not names:
            return None
        free.remove(names[0])
        return ColumnOrValue(names[0])

    def titled(pattern: str) -> list[str]:
        return [name for name in free if re.fullmatch(pattern, name, re.IGNORECASE)]

    def naming_models() -> list[str]:
        known = set(map(label_key, models))
        shares = {name: frame[name].dropna().head(200).map(label_key).isin(known).mean() for name in free}
        return [name for name, share in shares.items() if share > 0.5]

    model = take(naming_models() or titled("model|system"))
    rival, rater = take(naming_models()), take(titled(rf"{_RATER}([ _]?(id|name))?"))
    question = take([name for name in titled(_QUESTION) if frame[name].nunique() <= _MOST_QUESTIONS])
    own = set(map(label_key, evaluation.cases.frame.columns))
    ratings = [
        name for name in free if table.kinds[name] in ("number", "category") and label_key(name) not in own
    ]
    ratings = [name for name in ratings if rubric and _asked(rubric, name)] or ratings
    if question and rater:
        ratings = ([name for name in titled("rating|score|value|answer") if name in ratings] or ratings)[:1]
    title = rubric.measured[0].title if rubric and rubric.measured else "Rating"
    asked = ratings and _asked(rubric or drafted_rubric(study), ratings[0])
    if not rater and (asked or (not (question or rubric) and _are_questions(ratings))):
        rater = ColumnOrValue(fixed=Path(table.name).stem)
    elif not question and (not rater or (rubric and len(ratings) == 1 and not _asked(rubric, ratings[0]))):
        question = ColumnOrValue(fixed=title)
    return RatingLayout(
        case=case,
        matches=matches,
        model=model or ColumnOrValue(fixed=models[0]),
        rival=rival,
        ratings=tuple(ratings),
        rater=rater,
        question=question,
    )


def _are_questions(columns: Sequence[str]) -> bool:
    """Rather than raters. Taken for one, a column "Severity" would be a rating of which more is better."""
    if any(re.match(rf"{_RATER}(?![a-z])", name, re.I) or A_MODEL.search(name) for name in columns):
        return False
    kinds = {re.sub(r"[\W\d_]", "", name).casefold() for name in columns}
    # "Score 1" and "Score 2" are two raters on one question.
    return len(kinds) == len(columns) and (
        len(columns) == 1 or any(map(MERITS.fullmatch, filter(None, kinds)))
    )


def _asked(rubric: Rubric, name: str) -> RubricQuestion | None:
    key = label_key(name)
    return next((q for q in rubric.questions if key in map(label_key, (q.title, q.key, q.wording))), None)


def _marked(question: RubricQuestion, critical: Sequence[str]) -> RubricQuestion:
    """Where "yes" is critical, so is "Yes - wrong dose". On a scale, so is every point further out."""

    def beyond(value: str, point: str) -> bool:
        side = question.number(point) - sum(question.bounds) / 2 or -question.better
        return (question.number(value) - question.number(point)) * side > 0

    def is_critical(value: str) -> bool:
        if question.kind == "scale":
            return value in critical or any(
                beyond(value, each) for each in critical if each in question.values
            )
        opening = re.split(r"[!.,:;(]| [-–—] ", value)[0] if question.kind == "category" else value
        return value in critical or label_key(opening.strip()) in map(label_key, critical)

    options = (each.but(critical=is_critical(each.value)) for each in question.options)
    return question.but(options=tuple(options))


def _questions(
    found: list[RatingCell],
    layout: RatingLayout,
    rubric: Rubric | None,
    draft: Rubric,
    critical: Mapping[str, Sequence[str]],
) -> dict[str, RubricQuestion]:
    cells: dict[str, list[RatingCell]] = {}
    names = {name: label_key(name) for name in dict.fromkeys(given.question for given in found)}
    if len(names) > _MOST_QUESTIONS:
        raise InputError(messages.too_many_questions(len(names)))
    for given in found:
        cells.setdefault(names[given.question], []).append(given)
    made: dict[str, RubricQuestion] = {}
    for name, same in names.items():
        if same in made:
            continue
        if rubric is None and (own := _asked(draft, name)) and own in draft.asked(2 if layout.rival else 1):
            made[same] = own
        elif rubric is None:
            key = free_key(name, [question.key for question in (*made.values(), *draft.questions)])
            guess = guessed_question(key, name, [given.text for given in cells[same]], layout)
            check_guessed(guess, cells[same], layout.scale is not None)
            made[same] = _marked(guess, critical.get(name, ()))
        elif (question := _asked(rubric, name)) in rubric.asked(2 if layout.rival else 1) and question:
            made[same] = question
        else:
            offered = [each.title for each in rubric.asked(2 if layout.rival else 1)]
            raise InputError(messages.question_not_asked(name, bool(layout.rival), offered))
    return {name: made[same] for name, same in names.items()}


def _relied_on(setup: Setup, question: RubricQuestion) -> bool:
    named = {setup.main_measure, *(each.metric for each in setup.review.criteria)}
    critical = METRIC + CRITICAL in named and any(option.critical for option in question.options)
    return critical or METRIC + question.key in named


def _new_rubric(study: Study, answered: Sequence[RubricQuestion], title: str) -> tuple[Rubric, list[Message]]:
    """With notes on what becomes of the draft. A question that a criterion needs stays, though unrated."""
    draft = drafted_rubric(study)
    kept = [question for question in draft.questions if question in answered]
    absent = [question for question in draft.measured if question not in answered]
    needed = [question for question in absent if _relied_on(study.setup, question)]
    titles = [each.title for each in needed], [each.title for each in absent if each not in needed]
    notes = [messages.replaces_panel(study.ratings.simulated, *titles)] if study.ratings else []
    rubric = draft if kept else Rubric(title=title)
    return rubric.but(questions=tuple(dict.fromkeys((*kept, *answered, *needed)))), notes


def planned(
    study: Study, table: Table, layout: RatingLayout, critical: Mapping[str, Sequence[str]] | None = None
) -> Plan:
    """Nothing is saved. `critical` holds the critical answers to questions made from the file, by title."""
    evaluation, frozen, draft = results(study), frozen_rubric(study), drafted_rubric(study)
    names = [who.name for who in evaluation.models]
    found, unrated, left_out = match_ratings(table, layout, evaluation.cases.frame, names)
    check_replies(table, layout, evaluation)
    questions = _questions(found, layout, frozen, draft, critical or {})
    answered = () if frozen else tuple(dict.fromkeys(questions.values()))
    if not frozen and all(question.typed for question in answered):
        raise InputError(messages.nothing_measurable())
    rubric, more = (frozen, []) if frozen else _new_rubric(study, answered, Path(table.name).stem)
    notes: list[Message] = [*left_out, *more]
    kept = tuple(question for question in answered if question in draft.questions)
    try:
        rows = [*as_imported(found, questions), *unrated]
    except InputError as error:
        if not kept:
            raise
        titles = [question.title for question in kept]
        raise InputError(messages.question_differs(error.message, titles)) from error
    for name, question in questions.items():
        if question.kind == "preference":
            check_sides(question, [each for each in found if each.question == name])
    if frozen and (replaced := with_imported(study, frozen, rows, True, table.name)[2].changed):
        notes.append(messages.changes_ratings(replaced))
    first = found[0]
    answer = answer_text(evaluation, first.models[0], first.row) or ""
    example = messages.example_rating(
        first.rater, first.text, first.where, first.row + 1, first.models[0], answer
    )
    # Two models that were each rated on one half have not been rated on every case.
    drawn = {(row.row, "" if layout.rival else row.models[0]) for row in rows}
    every_case = len({given.row for given in found}) == len(evaluation.cases)
    every_case &= len(drawn) == len(evaluation.cases) * len({model for _, model in drawn})
    guessed = tuple(question for question in answered if question not in kept)
    return Plan(rubric, rows, notes, guessed, kept, every_case, example)


def described_as_kept(question: RubricQuestion) -> str:
    """One line on a question of the draft that the file answers."""
    critical = listed(
        (quoted(question.words_for(o.value)) for o in question.options if o.critical), last="or"
    )
    return (
        f"{question.title}: the panel’s own question"
        + f", where {critical} is critical" * bool(critical)
        + "."
    )


def described(question: RubricQuestion) -> str:
    """One line on a question that was made from the file."""
    low, high = question.bounds
    kind = {
        "scale": f"a scale from {low:g} to {high:g}",
        "yes-no": "yes or no",
        "category": f"categories, measured by the share of {quoted(''.join(question.values[:1]))}",
        "preference": "which of two answers is better",
    }
    return f"{question.title}: {kind.get(question.kind, 'comments')}."
