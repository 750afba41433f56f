"""First guesses at what a table's columns mean. The user sees each guess and can correct it."""

import re

import numpy as np
import pandas as pd

from workbench.domain.cases import as_floats
from workbench.domain.labels import Labels, label_key
from workbench.domain.setup import Column, Role, Setup
from workbench.domain.table import Table
from workbench.domain.task_traits import BINARY, MULTICLASS, REGRESSION
from workbench.intake import weight_names
from workbench.intake.unit_guess import with_guessed_unit

MOST_GROUPS = 200
_BAND_ABOVE = 20

_SURE_OUTCOME = {"outcome", "label", "target", "truth", "actual", "true", "class", "y", "gold", "observed"}
_LIKELY_OUTCOME = {"default", "defaulted", "diagnosis", "churn", "fraud", "approved", "category", "result"}
_LIKELY_OUTCOME |= {"died", "deceased"}
_ANSWERS = {"pred", "preds", "prediction", "predictions", "predicted", "prob", "proba", "probability"} | {
    "probs", "confidence", "yhat", "logit"
}  # fmt: skip
_PROTECTED = {"sex", "gender", "race", "ethnicity", "ethnic", "age", "religion", "disability", "nationality"}
_GROUPS = _PROTECTED | {"group", "language", "region"}
_ALSO_PROTECTED = {"female", "male", "disabled", "pregnant", "marital", "married", "orientation", "caste"} | {
    "birth", "dob", "native", "citizenship", "veteran"
}  # fmt: skip
_IDS = {"id", "uuid", "guid", "idx", "index", "unnamed"}
_PEOPLE = {"patient", "person", "customer", "user", "subject", "client", "applicant", "participant"}
_USUAL_POSITIVE = {"positive", "pos", "y", "t", "spam", "fraud", "malignant", "default", "defaulted", "bad"}


def words(name: str) -> set[str]:
    """The words of a column's name, in lower case, however they are joined."""
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def looks_like_answers(name: str) -> bool:
    """Whether a column's name suggests a model's saved predictions."""
    return bool(words(name) & _ANSWERS) or name.casefold() in {"y_hat", "y_score", "model_score"}


def unclaimed_answers(setup: Setup) -> list[str]:
    """Columns that serve no model, and are taken for answers on the strength of their names alone."""
    values = (value for spec in setup.models if spec.saved for value in spec.settings.values())
    used = {name for value in values for name in (value if isinstance(value, list) else [value])}
    return [c.name for c in setup.columns if c.role == "answers" and not c.chosen and c.name not in used]


def may_mark_rows(setup: Setup) -> list[Column]:
    """Columns of labels that may say what a row is, also in a file of scores. Not one made an input."""
    spare = {name for name in unclaimed_answers(setup) if not looks_like_answers(name)}
    return [
        c
        for c in setup.columns
        if c.kind == "category" and not (c.chosen and c.role == "input")
        if c.role not in ("outcome", "answers") or c.name in spare
    ]


def guess_columns(table: Table) -> tuple[Column, ...]:
    """Kinds, and the roles that names and values make plain. Outcome and groups are guessed apart."""
    columns: list[Column] = []
    for name in table.frame.columns:
        values, kind = table.frame[name], table.kinds[name]
        if kind == "number" and values.head(5_000).nunique() <= 2:
            distinct = set(values.dropna().unique())
            if distinct <= {0, 1} or (len(distinct) == 2 and words(name) & {"sex", "gender"}):
                kind = "category"
        role = _guess_role(name, values, kind)
        if role in ("id", "unit") and any(column.role == role for column in columns):
            role = "ignored"
        columns.append(Column(name=name, kind=kind, role=role))
    return with_guessed_unit(table.frame, tuple(columns))


def _guess_role(name: str, values: pd.Series, kind: str) -> Role:
    if looks_like_answers(name):
        return "answers"
    if values.isna().all():
        return "ignored"
    if words(name) & _IDS and not pd.api.types.is_float_dtype(values) and kind != "image":
        # A column such as "body mass index" has repeats; "index" alone is a row number.
        if values.is_unique and (words(name) <= _IDS or words(name) & {"id", "uuid", "guid"}):
            return "id"
        if "id" in words(name) and words(name) & _PEOPLE:
            return "unit"
        if words(name) == {"id"}:
            return "id"
    if kind == "text" and values.is_unique and not values.head(200).str.contains(r"\s|[^\x00-\u052f]").any():
        return "id" if values.head(200).str.contains(r"\d").all() else "input"
    return "input"


def guess_outcome(frame: pd.DataFrame, columns: tuple[Column, ...]) -> str | None:
    """The column most likely to hold the true outcome, by its name, its values and its place."""

    def merit(place: int) -> tuple[int, bool, int]:
        name = columns[place].name
        said = words(re.sub(r"(?i)(?<=\d)y(?![a-z])", "", name))  # The y of "risk_5y" is years.
        by_name = 2 if said & _SURE_OUTCOME else int(bool(said & _LIKELY_OUTCOME))
        by_name = -1 if weight_names.plain(name) else by_name
        # The outcome is usually last, unless saved scores follow it.
        scores = {"score", "p", "risk", "pd"} if columns[place].kind == "number" else {"score", "p"}
        ends = place == candidates[-1] and not words(name) & (scores | _GROUPS)
        two_values = frame[name].head(1_000).nunique() <= 2 and frame[name].nunique() == 2
        return by_name, ends or (two_values and not words(name) & _GROUPS), place

    candidates = [
        place
        for place, column in enumerate(columns)
        if column.role == "input" and column.kind in ("number", "category")
    ]
    return columns[max(candidates, key=merit)].name if candidates else None


def names_a_protected_trait(name: str) -> bool:
    """Whether a column's name suggests a protected characteristic."""
    return bool(words(name) & (_PROTECTED | _ALSO_PROTECTED))


def guess_groups(frame: pd.DataFrame, columns: tuple[Column, ...]) -> list[str]:
    """A few columns, such as sex or age, by which results are usually compared."""
    named = [c for c in columns if words(c.name) & _GROUPS and c.role in ("input", "withheld")]
    ready = [c.name for c in named if c.kind in ("category", "number") and 2 <= frame[c.name].nunique() <= 12]
    if not any("age" in words(name) for name in ready):
        ready += [c.name for c in named if c.kind == "number" and "age" in words(c.name)][:1]
    return ready[:4]


def guess_task(values: pd.Series) -> str:
    """The name of the task that these outcomes suggest."""
    distinct = values.dropna().unique()
    if len(distinct) <= 1_000 and len({label_key(value) for value in distinct}) <= 2:
        return BINARY.name
    if not pd.api.types.is_numeric_dtype(values):
        return MULTICLASS.name
    numbers = np.asarray(distinct, dtype=float)
    if (numbers % 1 != 0).any():
        return REGRESSION.name
    if len(numbers) <= 12:
        return MULTICLASS.name
    # Class codes run without gaps and are about equally common; counts and grades thin out at the ends.
    counts = values.value_counts()
    gapless = numbers.min() in (0, 1) and np.ptp(numbers) + 1 == len(numbers)
    return MULTICLASS.name if gapless and counts.min() >= max(2, counts.max() / 4) else REGRESSION.name


def plain_positive(classes: Labels) -> str | None:
    """The positive outcome, where the labels leave no doubt: 1, true, yes or Y against their opposite."""
    keys = {label_key(name): name for name in classes.names}
    if set(keys) in ({"y", "n"}, {"t", "f"}):
        return keys.get("y") or keys["t"]
    return keys.get("1", "1") if set(keys) <= {"0", "1"} or set(keys) == {"-1", "1"} else None


def likely_positive(classes: Labels) -> str:
    """A guess for the window to show: a usual name for it, or else the rarer outcome."""
    usual = [name for name in classes.names if label_key(name) in _USUAL_POSITIVE]
    rarest = len(classes.names) - 1 - int(classes.counts[::-1].argmin())
    return plain_positive(classes) or (usual[0] if usual else classes.names[rarest])


def guess_bands(values: pd.Series) -> tuple[float, ...]:
    """Round cuts near the quartiles; none where the column has few enough values to be groups as it is."""
    numbers = as_floats(values)
    numbers = numbers[~np.isnan(numbers)]
    if len(pd.unique(numbers)) <= _BAND_ABOVE:
        return ()
    quartiles = np.quantile(numbers, [0.25, 0.5, 0.75])
    power = int(np.floor(np.log10((quartiles[2] - quartiles[0]) or numbers.std())))
    step = 10.0**power / (1 if power == 0 else 2)
    cuts = {round(float(np.round(cut / step) * step), 2 - power) for cut in quartiles}
    inside = sorted(cut for cut in cuts if numbers.min() < cut <= numbers.max())
    return tuple(inside) or (float(numbers[numbers > numbers.min()].min()),)
