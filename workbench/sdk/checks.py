"""Conformance checks. Each raises AssertionError, saying which promise was broken."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.domain.language.conversation import Conversation, Reply
from workbench.domain.task_traits import TASK_TRAITS, TaskTraits, task_names
from workbench.sdk.functions import are_probabilities
from workbench.sdk.loaders import Model, Prediction
from workbench.sdk.perturbations import ColumnProfile, Draws, ImagePerturbation, Perturbation
from workbench.sdk.replies import Mark, ReplyScorer
from workbench.sdk.scorers import Scorer

if TYPE_CHECKING:
    import pandas as pd

_Answers = dict[str, np.ndarray]


def check_model(model: Model, cases: pd.DataFrame) -> None:
    """Try a loaded model on a few varied cases, given as the program would: its input columns only."""
    _require(len(cases) > 2, "Give at least three cases.")
    info = model.info
    if info.inputs is not None:
        cases = cases[list(info.inputs)]
    width = 1 if info.takes != "table" else info.input_count or cases.shape[1]
    _require(cases.shape[1] == width, f"The model takes {width} columns, and was given {cases.shape[1]}.")
    cases = cases.iloc[: info.batch_size]

    def ask(rows: np.ndarray) -> _Answers:
        batch = cases.iloc[rows].copy()
        prediction = model.predict(batch)
        _require(batch.equals(cases.iloc[rows]), "The model changed the cases that it was given.")
        return _checked(prediction, len(rows))

    _check_independence(ask, len(cases))


def _checked(prediction: Prediction, count: int) -> _Answers:
    _require(isinstance(prediction, Prediction), "predict must return a Prediction.")
    given = {field.name: getattr(prediction, field.name) for field in fields(Prediction)}
    classes = given.pop("classes")
    answers = {name: np.asarray(values) for name, values in given.items() if values is not None}
    _require(answers.keys() - {"confidence", "low", "high", "statuses"}, "The Prediction holds no answers.")
    if "probabilities" in answers:
        _require(classes is not None, "Probabilities need `classes`.")
        _require(len(set(classes)) == len(classes), "`classes` names a class twice.")
    for name, values in answers.items():
        shape = (count, len(classes)) if name == "probabilities" else (count,)
        _require(values.shape == shape, f"`{name}` has the shape {values.shape}, not {shape}.")
        if name not in ("labels", "statuses"):
            answers[name] = values.astype(float)
    if "probabilities" in answers:
        _require(are_probabilities(answers["probabilities"]), "Probabilities must be 0 to 1 and add up to 1.")
        # Each batch may list the classes in an order of its own.
        answers["probabilities"] = answers["probabilities"][:, np.argsort([str(name) for name in classes])]
    if "confidence" in answers:
        _require(not (np.abs(answers["confidence"] - 0.5) > 0.5).any(), "`confidence` must be from 0 to 1.")
    _require(("low" in answers) == ("high" in answers), "An interval needs both `low` and `high`.")
    if "low" in answers:
        _require(not (answers["low"] > answers["high"]).any(), "`low` is above `high`.")
    return answers


def check_perturbation(perturbation: Perturbation, values: pd.Series | None = None, kind: str = "") -> None:
    """Try a step on made-up columns of each kind that it takes, or on `values` of the given `kind`.

    An image step is tried on made-up pictures. A step that is meant to bring in categories which the
    column lacks says so with `new_categories = True`.
    """
    _require(perturbation.name, "A plugin needs a name.")
    _require(0 <= perturbation.default <= perturbation.maximum, "`default` must be from 0 to `maximum`.")
    if isinstance(perturbation, ImagePerturbation):
        _check_pictures(perturbation)
        return
    if values is not None:
        columns = [(kind or perturbation.kinds[0], values)]
    else:
        columns = [(kind, column) for kind, column in _columns() if kind in perturbation.kinds]
        _require(columns, "There is no made-up column of its kinds: pass `values`.")
    changed = [_check_column(perturbation, column, kind) for kind, column in columns]
    _require(any(changed), "The step changed nothing, even at its maximum.")


def _check_pictures(step: ImagePerturbation) -> None:
    from PIL import Image

    def ask(picture: Image.Image, amount: float) -> bytes:
        result = step.change(picture.copy(), amount, np.random.default_rng(1))
        kept = isinstance(result, Image.Image) and (result.mode, result.size) == ("RGB", picture.size)
        _require(kept, "The step did not return an RGB image of the same size.")
        return result.tobytes()

    random, changed = np.random.default_rng(0), False
    for shape in ((48, 64, 3), (9, 5, 3), (1, 1, 3)):
        picture = Image.fromarray(random.integers(0, 256, shape, dtype=np.uint8))
        _require(ask(picture, 0.0) == picture.tobytes(), "The step changed an image at amount 0.")
        for amount in (step.default, step.maximum):
            result = ask(picture, amount)
            _require(ask(picture, amount) == result, "Asking twice gave different results.")
            changed |= result != picture.tobytes()
    for amount in (step.default, step.maximum):
        words = step.describe(amount, [ColumnProfile(name="picture", kind="image")])
        _require(isinstance(words, str), "`describe` must return text.")
    _require(changed, "The step changed nothing, even at its maximum.")


def _columns() -> list[tuple[str, pd.Series]]:
    import pandas as pd

    random = np.random.default_rng(0)
    sentences = ["Please close my account today.", "Her card never arrived!", "Größe 42?", "请关闭账户"]
    made: list[tuple[str, str, Any]] = [
        ("number", "price", np.append(random.gamma(2, 50, 59).round(2), np.nan)),
        ("number", "children", random.integers(0, 5, 60)),
        ("number", "smoker", random.integers(0, 2, 60)),
        ("number", "constant", np.full(60, 7.0)),
        ("category", "region", [*random.choice(["north", "south", "east"], 59).tolist(), None]),
        ("category", "grade", random.choice([1, 2, 10], 60)),
        ("category", "member", random.random(60) < 0.5),
        ("text", "message", [*random.choice(sentences, 59).tolist(), None]),
        ("date", "opened", [*pd.date_range("2020-01-01", periods=59, freq="11D"), pd.NaT]),
    ]
    return [(kind, pd.Series(data, index=range(5, 185, 3), name=name)) for kind, name, data in made]


def _check_column(step: Perturbation, values: pd.Series, kind: str) -> bool:
    profile = ColumnProfile.of(values, kind)
    where = f"In the column {values.name!r}"

    def ask(rows: np.ndarray, amount: float) -> _Answers:
        given = values.iloc[rows].copy()
        result = step.apply(given, profile, amount, Draws(rows, "check"))
        _require(given.equals(values.iloc[rows]), f"{where}, the step changed the values that it was given.")
        kept = isinstance(result, type(given)) and result.index.equals(given.index)
        _require(kept, f"{where}, the step did not return a Series with the same index.")
        present = result.dropna()
        if kind == "number":
            numbers = present.to_numpy(dtype=float)
            valid = np.allclose(numbers, profile.valid(numbers), rtol=1e-12, atol=0)
            _require(valid, f"{where}, the step made numbers that are not valid there: use `profile.valid`.")
        elif kind == "category":
            allowed = getattr(step, "new_categories", False) or set(present) <= set(profile.categories)
            _require(allowed, f"{where}, the step made up a category.")
        elif kind == "date":
            _require(result.dtype.kind == "M", f"{where}, the step did not return dates.")
        else:
            _require(all(isinstance(v, str) for v in present), f"{where}, the step did not return text.")
        return {"values": result.to_numpy(dtype=object)}

    everyone, original = np.arange(len(values)), {"values": values.to_numpy(dtype=object)}
    _require(_same(ask(everyone, 0.0), original), f"{where}, the step changed values at amount 0.")
    for amount in (step.default, step.maximum):
        _require(isinstance(step.describe(amount, [profile]), str), "`describe` must return text.")
    _check_independence(lambda rows: ask(rows, step.default), len(values))
    _check_independence(lambda rows: ask(rows, step.maximum), len(values))
    return not _same(ask(everyone, step.maximum), original)


def check_scorer(scorer: Scorer, outcomes: Any = None, answers: Any = None) -> None:
    """Try a scorer on made-up cases of each of its tasks, or on the given outcomes and answers."""
    _require(scorer.name, "A plugin needs a name.")
    if isinstance(scorer, ReplyScorer):
        _check_marks(scorer)
        return
    random = np.random.default_rng(0)

    def made_up(task: TaskTraits) -> np.ndarray:
        if not task.classes:
            return random.normal(50, 20, (2, 30))
        labels = ["no", "yes"] if task.positive_class else ["cat", "dog", "fox"]
        return random.choice(labels, (2, 30)).astype(object)

    made = {name: made_up(task) for name, task in TASK_TRAITS.items() if not task.language}
    _require(scorer.tasks and set(scorer.tasks) <= made.keys(), f"`tasks` must be among {list(made)}.")
    for pair in [made[task] for task in scorer.tasks] if outcomes is None else [(outcomes, answers)]:
        _check_scores(scorer, np.asarray(pair[0]), np.asarray(pair[1]))


def _check_marks(scorer: ReplyScorer) -> None:
    known = list(task_names(lambda task: task.language))
    _require(set(scorer.tasks) <= set(known), f"`tasks` must be among {known}.")
    asked = Conversation("What is 3 + 4?", ("7", "8"))
    # A rule that is on offer for no task expects answers in a form of its own.
    for text in () if scorer.runs_code or not scorer.tasks else ("7", "B", "I cannot say.", "東京 ?"):
        found = scorer.mark(Reply(text), "7", asked)
        _require(isinstance(found, Mark) and 0 <= found.value <= 1, "mark must give a Mark from 0 to 1.")
        _require(found == scorer.mark(Reply(text), "7", asked), "The same reply got two different marks.")


def _check_scores(scorer: Scorer, outcomes: np.ndarray, answers: np.ndarray) -> None:
    def ask(rows: np.ndarray) -> _Answers:
        given = {"outcomes": outcomes[rows], "answers": answers[rows]}
        scores = np.asarray(scorer.score(*given.values()))
        kept = _same(given, {"outcomes": outcomes[rows], "answers": answers[rows]})
        _require(kept, "The scorer changed the values that it was given.")
        _require(scores.shape == rows.shape, f"The scores have the shape {scores.shape}, not {rows.shape}.")
        _require(scores.dtype.kind in "biuf", "Scores must be numbers or booleans.")
        _require(not np.isinf(scores).any(), "A score is infinite: return NaN to leave a case out.")
        return {"scores": scores}

    _check_independence(ask, len(outcomes))


def _check_independence(ask: Callable[[np.ndarray], _Answers], count: int) -> None:
    """A case's result must depend on that case alone."""
    everyone = np.arange(count)
    whole = ask(everyone)
    trials = [
        ("Asking twice gave different results.", everyone),
        ("The results depend on the order of the rows.", np.roll(everyone[::-1], count // 3)),
        ("The results depend on the size of the batch.", everyone[count // 2 :]),
        *(("The results depend on the size of the batch.", everyone[[row]]) for row in (0, -1)),
    ]
    for fault, rows in trials:
        _require(_same(ask(rows), {name: values[rows] for name, values in whole.items()}), fault)


def _same(first: _Answers, second: _Answers) -> bool:
    import pandas as pd

    if first.keys() != second.keys():
        return False
    for name, one in first.items():
        other, present = second[name], ~pd.isna(one)
        if not np.array_equal(present, ~pd.isna(other)):
            return False
        if one.dtype.kind == other.dtype.kind == "f":
            # Single precision adds up in another order when the batch changes.
            if not np.allclose(one[present], other[present], rtol=1e-4, atol=1e-5):
                return False
        elif one[present].tolist() != other[present].tolist():
            return False
    return True


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise AssertionError(fault)
