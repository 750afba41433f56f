"""Values such as -999 or NA, which may stand for "missing" among outcomes, predictions and scores."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.domain import assumptions
from workbench.domain.assumptions import MISSING, NO, YES
from workbench.domain.cases import Cases, as_floats, encode
from workbench.domain.labels import label_key, label_text
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.domain.setup import Setup
from workbench.intake.sentinels import codes_among
from workbench.results.evaluation import Evaluation
from workbench.results.questions import value_messages as messages
from workbench.results.questions.columns import before, labels_given, saved
from workbench.results.questions.low_scores import ordinary_up_to
from workbench.results.questions.what_if import answering, in_favour

_MOST_LOOKED_AT, _FINE, _PILE = 5_000, 30, 0.1
_NEVER_NAMES = {
    "na",
    "n/a",
    "n.a",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "nil",
    "missing",
    "-",
    "--",
    ".",
    "?",
    "\\n",
    *("(not set)", "not set", "(blank)", "(none)", "(null)", "(empty)", "undefined"),
}
_SELDOM_NAMES = {
    *("unknown", "unk", "not known", "pending", "tbd", "not recorded", "unlabelled", "unlabeled"),
    *("k.a", "k. a", "keine angabe", "unbekannt", "fehlt", "n.v", "#nv", "onbekend", "n.v.t", "nvt", "okänd"),
    *("n.d", "n/d", "#n/d", "s/d", "n.c", "inconnu", "non renseigné", "desconocido", "sin dato", "sin datos"),
    *("pendiente", "desconhecido", "sconosciuto", "brak danych", "н/д", "#н/д", "нет данных", "неизвестно"),
    *("不明", "未知", "缺失", "미상"),
}
_FEWEST_ZEROS = 20


def _question(
    setup: Setup,
    name: str,
    code: str,
    withheld: Withheld,
    evidence: Message,
    effects: tuple[Message, Message],
    *,
    shared: bool = False,
) -> Iterator[OpenQuestion]:
    """`shared`: the value is real in another column, so that `--missing` would blank too much."""
    if not assumptions.holds(setup, MISSING, label_key(code)):
        yield OpenQuestion(
            assumptions.key(MISSING, name, label_key(code)),
            messages.is_missing_code(code, name),
            (
                Choice(YES, "Yes, missing", effects[0], "" if shared else flag("missing", code)),
                Choice(NO, "No, a real value", effects[1]),
            ),
            withheld,
            evidence,
        )


def _about_numbers(
    setup: Setup,
    name: str,
    numbers: np.ndarray,
    codes: list[float],
    withheld: Withheld,
    real: list[np.ndarray],
) -> Iterator[OpenQuestion]:
    for code in codes:
        rest = numbers[~np.isnan(numbers) & ~np.isin(numbers, codes)]
        count = int((numbers == code).sum())
        low, high = float(rest.min()), float(rest.max())
        evidence = messages.piles_up(count) if low < code < high else messages.lies_apart(count, low, high)
        effects = (
            messages.average_is(float(rest.mean())),
            messages.average_is(float((rest.sum() + code * count) / (len(rest) + count))),
        )
        shared = any((each == code).any() for each in real)
        yield from _question(setup, name, label_text(code), withheld, evidence, effects, shared=shared)


def _class_codes(cases: Cases, frame: pd.DataFrame) -> Iterator[tuple[str, int]]:
    """Outcomes that may be no class, with their counts. A label that models give in earnest is a class."""
    outcomes = frame[cases.setup.outcome]
    labels, said = encode(outcomes, label_key), labels_given(cases, frame)
    keys = list(map(label_key, labels.names))
    numbers = as_floats(pd.Series(labels.names, dtype=object))
    apart = codes_among(np.append(numbers, np.nan)[labels.codes])
    too_many = cases.setup.traits.positive_class and len(keys) > 2
    for code, (name, key, number) in enumerate(zip(labels.names, keys, numbers, strict=True)):
        unsaid = too_many or (bool(said) and key not in said)
        if key in _NEVER_NAMES:
            columns = (frame[each][labels.codes == code] for each in saved(cases, "predictions"))
            found = [(each.map(label_key) == key).mean() for each in columns]
            # A model that gives it to every such case, and to no other, only shares the gap in the records.
            given = (encode(frame[each], label_key) for each in saved(cases, "predictions"))
            shared = labels.counts[code] >= _FINE and any(
                np.array_equal(each.codes == each.find(name), labels.codes == code) for each in given
            )
            doubtful = too_many or shared or (max(found) < 0.25 if found else key not in said)
        elif number in apart:
            doubtful = unsaid or (not said and abs(number) >= 95)
        else:
            doubtful = unsaid and (key in _SELDOM_NAMES or (key == "-1" and "-2" not in keys))
        if doubtful and len(keys) > 2:
            yield name, int(labels.counts[code])


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    setup, traits = cases.setup, cases.setup.traits
    if setup.outcome is None or traits.language:
        return
    frame = before(cases, MISSING)
    parts = (
        ("scores", "predictions", "low", "high")
        if traits.numeric
        else ("scores", "chances", "confidence", "probabilities")
    )
    asked = {name: Withheld(models) for name, models in saved(cases, *parts).items()}
    if traits.numeric:
        asked = {setup.outcome: Withheld()} | asked
    numbers = {name: as_floats(frame[name]) for name in (setup.outcome, *asked, *saved(cases, "predictions"))}
    # A predicted 0 is suspect too where no outcome is 0.
    zero_too = not (traits.numeric and (numbers[setup.outcome] == 0).any())
    codes = {name: codes_among(numbers[name], zero_too=zero_too, inside=True) for name in asked}
    for name in saved(cases, "predictions") if traits.numeric and zero_too else ():
        if not codes[name] and (numbers[name] == 0).sum() >= _FEWEST_ZEROS:
            rest = numbers[name][np.abs(numbers[name]) > 0]
            codes[name] = [0.0] if len(rest) and rest.min() > np.ptp(rest) / 5 else []
    for name, withheld in asked.items():
        if not codes[name]:
            continue
        real = [
            each[~np.isin(each, codes.get(other, []))] for other, each in numbers.items() if other != name
        ]
        yield from _about_numbers(setup, name, numbers[name], codes[name], withheld, real)
    for name in saved(cases, "scores") if traits.positive_class else ():
        # A chance of 0 lies among the others. But where it fills in for none, those cases are ordinary ones.
        if 0 not in codes[name] and (found := ordinary_up_to(cases, numbers[name], 0)):
            evidence = messages.zeros_are_ordinary(*found)
            yield from _question(
                setup, name, "0", asked[name], evidence, (NO_MESSAGE, NO_MESSAGE), shared=True
            )
    for label, count in _class_codes(cases, frame) if traits.classes else ():
        effects = messages.cases_left_out(count), NO_MESSAGE
        yield from _question(setup, setup.outcome, label, Withheld(), messages.appears(count), effects)


def _stand_ins(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """A score such as 0.5 that fills in for none, in a column of fine scores, hands the lead to a rival."""
    cases, setup = evaluation.cases, evaluation.setup
    frame, step = before(cases, MISSING), len(cases) // _MOST_LOOKED_AT + 1
    scores = {name: frame[name].iloc[::step] for name in saved(cases, "scores")}
    for name, own in scores.items():
        counts = own.value_counts()
        if len(counts) < _FINE or counts.iloc[0] < max(_PILE * len(own), 10 * counts.iloc[1]):
            continue
        value, models = counts.index[0], saved(cases, "scores")[name]
        # Where the rivals too give these cases one score, the cases are just alike.
        if all(each[own == value].nunique() < _FINE for each in scores.values()):
            continue
        code, pile = label_text(value), frame[name].isin([value]).to_numpy(dtype=bool)
        answered = assumptions.key(MISSING, name, label_key(code)) in setup.assumptions
        inside = (
            as_floats(own.dropna()).min() < as_floats(pd.Series([value]))[0] < as_floats(own.dropna()).max()
        )
        if inside and (answered or _lead_rests_on(evaluation, models[0], pile)):
            evidence, effects = messages.appears(int(pile.sum())), (NO_MESSAGE, NO_MESSAGE)
            yield from _question(setup, name, code, Withheld(models), evidence, effects, shared=True)


def _lead_rests_on(evaluation: Evaluation, behind: str, rows: np.ndarray) -> bool:
    ahead = (name for kind, name, rival in in_favour(evaluation) if (kind, rival) == ("ranking", behind))
    return any(
        (scored := evaluation.supplied.scored(name))
        and ("ranking", name, behind) not in in_favour(answering(evaluation, name, scored.only(~rows)))
        for name in ahead
    )


def in_answers(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Of models that are run; and of saved answers, what takes the results to tell."""
    task = evaluation.task
    if task.traits.positive_class and len(evaluation.models) > 1:
        yield from _stand_ins(evaluation)
    for spec in (each for each in evaluation.setup.models if not (each.saved or task.language)):
        scored = evaluation.supplied.scored(spec.name)
        if scored and (numbers := scored.answer if task.numeric else scored.score) is not None:
            real = [as_floats(evaluation.cases.frame[evaluation.setup.outcome])]
            # A tree gives one number to many cases, and may give a round one.
            codes = [each for each in codes_among(numbers) if not (task.numeric and each in real[0])]
            yield from _about_numbers(
                evaluation.setup, spec.name, numbers, codes, Withheld([spec.name]), real
            )
