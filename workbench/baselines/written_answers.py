"""Simple methods for written answers. The index of the frame they are given is the case's row."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench import baselines
from workbench.baselines.training_data import FOLDS
from workbench.domain.cases import Cases
from workbench.domain.language import prompts
from workbench.domain.language.conversation import Conversation
from workbench.domain.language.expected_answers import expected_answers
from workbench.intake.duplicate_rows import folds
from workbench.sdk import Draws, ModelInfo, Prediction

_ENDING = re.compile(r"(?:####|A:|[Aa]nswer(?::| is)|\\boxed\{)\s*\$?(-?\d(?:[\d,.]*\d)?)[\s.}$]*$")
_ABOUT = {
    baselines.RANDOM: "Picks an option at random; without options, the answer to another case.",
    baselines.CONSTANT: "Always gives the answer, or the option's letter, most often right in other cases.",
    baselines.LONGEST: "Picks the longest option.",
    baselines.OVERLAP: "Picks the option that shares the most words with the question and its documents.",
}


@dataclass(frozen=True, eq=False)
class KnownAnswers:
    """The right answers as a model would write them, by fold. No case is answered from its own fold."""

    answers: np.ndarray
    fold: np.ndarray
    keys: np.ndarray
    seed: int

    @property
    def fittable(self) -> bool:
        return len(np.unique(self.fold[self.answers != ""])) > 1


def gather_answers(cases: Cases) -> KnownAnswers:
    """What the baselines for written answers may know of the cases."""
    asked = prompts.conversations(cases)

    def as_written(text: str, each: Conversation) -> str:
        if text and each.options:
            return each.option_labels[each.options.index(text)]
        # Worked solutions all differ, though many end in the same number.
        ending = _ENDING.search(text[-60:]) if cases.setup.traits.asks_for_number else None
        return ending[1] if ending else text

    answers = np.array(list(map(as_written, expected_answers(cases, asked), asked)), dtype=object)
    fold = folds(cases, prompts.columns_read(cases), pd.factorize(answers)[0], FOLDS)
    return KnownAnswers(answers, fold, cases.keys, cases.setup.seed)


def _words(text: str) -> set[str]:
    """Where a script has no spaces, each character counts as a word."""
    return set(
        re.findall(
            r"[\u0e00-\u0eff\u3040-\u9fff]|[^\s.,;:!?\"“”()\u0e00-\u0eff\u3000-\u9fff]+", text.casefold()
        )
    )


class WrittenBaseline:
    def __init__(self, name: str, known: KnownAnswers) -> None:
        self._name, self._known = name, known
        self._others = {
            fold: np.sort(known.answers[(known.fold != fold) & (known.answers != "")])
            for fold in np.unique(known.fold)
        }
        self._usual = {fold: Counter(each).most_common(1)[0][0] for fold, each in self._others.items()}
        self.info = ModelInfo(description=_ABOUT[name], inputs=())

    def predict(self, cases: pd.DataFrame) -> Prediction:
        known, rows = self._known, cases.index.to_numpy()
        # A negative row is a case from another file, which any fold may answer.
        keys = np.where(rows < 0, rows.astype(np.uint64), known.keys[np.maximum(rows, 0)])
        draws = Draws(keys, f"guess {known.seed}").uniform()
        asked = map(Conversation.from_json, cases[prompts.CONVERSATION])
        return Prediction(labels=list(map(self._answer, asked, known.fold[rows % len(known.fold)], draws)))

    def _answer(self, asked: Conversation, fold: int, draw: float) -> str:
        if self._name == baselines.CONSTANT:
            return self._usual[fold]
        if not asked.options:
            return self._others[fold][int(draw * len(self._others[fold]))]
        merits = [0] * len(asked.options)
        if self._name == baselines.LONGEST:
            merits = [len(option) for option in asked.options]
        elif self._name == baselines.OVERLAP:
            question = _words(" ".join((asked.prompt, *asked.documents)))
            merits = [len(question & _words(option)) for option in asked.options]
        best = [name for name, merit in zip(asked.option_labels, merits, strict=True) if merit == max(merits)]
        return best[int(draw * len(best))]
