"""Whether several models' saved answers stand one under another, where they would be scored as one's."""

from collections.abc import Iterator

import pandas as pd

from workbench.domain.cases import Cases
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.intake.column_guesses import words
from workbench.results.questions import row_messages as messages

_HEADINGS = {
    *("model", "models", "modelname", "algorithm", "algo", "classifier", "estimator", "learner", "llm"),
    *("method", "system", "version", "variant", "vendor", "candidate", "checkpoint", "engine", "scorecard"),
}
_MODELS = {
    *("model", "champion", "challenger", "xgb", "xgboost", "lightgbm", "lgbm", "catboost"),
    *("gbm", "glm", "rf", "forest", "logistic", "logreg", "svm", "gpt", "llama", "bert", "resnet"),
}
_MOST_MODELS, _FEWEST_CASES = 20, 10
_SHARED = 0.8


def _same_cases(cases: Cases, codes: pd.Series) -> bool:
    """Cars have models too, but only stacked answers repeat the ids, or else the very same outcomes."""
    setup, frame = cases.setup, cases.frame
    name = setup.only("id") or setup.only("unit")
    if name and (codes.groupby(pd.factorize(frame[name])[0]).nunique() > 1).mean() >= _SHARED:
        return True
    if setup.outcome is None:
        return False
    counts = codes.groupby(pd.factorize(frame[setup.outcome])[0]).value_counts().unstack(fill_value=0)
    return len(counts) > 1 and bool((counts.nunique(axis=1) == 1).all())


def _only_difference(cases: Cases) -> str | None:
    """The one input in which the rows of a case differ, though their answers do too."""
    setup, frame = cases.setup, cases.frame
    if setup.traits.language or (name := setup.only("id") or setup.only("unit")) not in frame.columns:
        return None
    ids = frame[name]
    if setup.outcome not in frame.columns or ids.isin(ids.iloc[:1]).sum() < 2:
        return None
    some = frame[ids.isin(ids.iloc[:200])]
    differs = (some.groupby(name, observed=True).nunique() > 1).mean()
    inputs = [each for each in setup.named("input", "withheld") if each in differs]
    differing = [each for each in inputs if differs[each]]
    answers_differ = any(differs.get(each) for each in setup.named("answers"))
    if len(differing) == 1 < len(inputs) and answers_differ and not differs[setup.outcome]:
        return differing[0] if setup.column(differing[0]).kind != "date" else None
    return None


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    if not any(spec.saved for spec in cases.setup.models):
        return
    alone = _only_difference(cases)
    for column in cases.setup.columns:
        name = column.name
        if column.role not in ("input", "withheld", "context", "ignored") or name not in cases.frame.columns:
            continue
        named = name == alone or bool(words(name) & _HEADINGS)
        if column.kind == "image" or not (named or column.kind == "category"):
            continue
        codes, distinct = pd.factorize(cases.frame[name])
        if not 2 <= len(distinct) <= min(_MOST_MODELS, len(cases) / _FEWEST_CASES):
            continue
        if (named or any(words(str(each)) & _MODELS for each in distinct)) and (
            _same_cases(cases, pd.Series(codes))
        ):
            yield OpenQuestion(
                f"stacked:{name}",
                messages.are_models_stacked(name),
                (Choice("no", "One model", messages.answers_are_pooled()),),
                evidence=messages.same_cases_for_each(len(distinct)),
            )
