"""Stand-ins for answers that are none of the outcomes, since such an answer may quote its case."""

import re

import pyarrow as pa

from workbench.domain import answers
from workbench.domain.labels import label_key
from workbench.results.evaluation import Evaluation

_CLASS_NUMBER = re.compile(r"-?\d{1,3}(\.\d+)?")


class Aliases:
    """One answer has the same stand-in everywhere, so that a change of answer still counts as one."""

    def __init__(self, evaluation: Evaluation) -> None:
        setup = evaluation.setup
        files = filter(None, (setup.cases, *(each.cases for each in setup.scenarios)))
        outcomes = (evaluation.tables(each).get(setup.outcome) for each in files if setup.has_classes)
        self._public = {label_key(v) for each in outcomes if each is not None for v in each.dropna().unique()}
        self._public |= {label_key(label) for spec in setup.models for label in spec.label_map}
        self._given: dict[str, str] = {}

    def _alias(self, label: str, classes: set[str]) -> str:
        if (key := label_key(label)) in self._public or key in classes or _CLASS_NUMBER.fullmatch(key):
            return label
        return self._given.setdefault(key, f"Other answer {len(self._given) + 1}")

    def in_answers(self, table: pa.Table) -> pa.Table:
        if answers.LABEL not in table.column_names:
            return table
        found, labels = answers.Answers(table), table[answers.LABEL].to_pylist()
        classes = {label_key(c) for p in (answers.PROBABILITY_OF, answers.SCORE_OF) for c in found.classes(p)}
        new = {label: label and self._alias(label, classes) for label in dict.fromkeys(labels)}
        texts = pa.array([new[label] for label in labels], pa.string())
        return table.set_column(table.column_names.index(answers.LABEL), answers.LABEL, texts)
