"""The selected cases beside each model's answer. Cells are made only as they come into view."""

from functools import lru_cache

import numpy as np
import pandas as pd

from workbench.domain.cases import encode
from workbench.domain.errors import InputError
from workbench.domain.labels import BLANK, label_text
from workbench.domain.number_format import shown
from workbench.domain.wording import shortened
from workbench.registry import Registry
from workbench.results.evaluation import ScoredSet
from workbench.scenarios import attacks
from workbench.scenarios.stress import Stresser
from workbench.sdk import StepError
from workbench.tasks.scored import Rows

_BLOCK = 64


def value_text(value: object) -> str:
    """A cell's value as a table shows it."""
    if pd.isna(value):
        return BLANK
    return f"{value:.10g}" if isinstance(value, float) and not value.is_integer() else label_text(value)


class CaseTable:
    """A position is a case's place in the sheet; its row is its place among the cases as supplied."""

    def __init__(self, scored_set: ScoredSet, registry: Registry) -> None:
        self.scored_set, self._task = scored_set, scored_set.evaluation.task
        evaluation, setup = scored_set.evaluation, scored_set.evaluation.setup
        self._scored = {who: found for who in evaluation.models if (found := scored_set.scored(who.name))}
        self._mistakes = [self._task.mistakes(each) for each in self._scored.values()]
        content = [c.name for c in setup.columns if c.kind in ("image", "text") and c.role == "input"]
        rest = (
            *content,
            *setup.groups,
            *(c.name for c in setup.columns if c.role not in ("outcome", "answers")),
        )
        self.columns: list[str | None] = [
            *[n for n in content if setup.column(n).kind == "image"][:1],
            *setup.named("outcome"),
            *[None] * len(self._scored),
        ]
        self._first_model = len(self.columns) - len(self._scored)
        self.columns += [name for name in dict.fromkeys(rest) if name not in self.columns]
        titles = iter(who.title for who in self._scored)
        self.header = [
            next(titles) if name is None else "True" if name == setup.outcome else name
            for name in self.columns
        ]
        self.key = self._key()
        self._stresser = Stresser(evaluation.cases, registry)
        self._scenario = setup.scenario(scored_set.case_set.scenario) if scored_set.changed.any() else None
        self._block, self._texts = lru_cache(64)(self._values), lru_cache(512)(self._column_texts)
        self._ordering = lru_cache(1)(self._ordered)

    def _key(self) -> str:
        """What the figure beside an answer is."""
        scored, main = list(self._scored.values()), self.scored_set.clean.evaluation.main
        if any(main.name in each.extra for each in scored):
            return f"In square brackets: {shortened(main.words.inline, 50)}."
        if any(each.score is not None for each in scored):
            word = (
                "chance of"
                if all(each.chance is not None or each.score is None for each in scored)
                else "score for"
            )
            return f"In brackets: {word} {shortened(self._task.chance_of, 30)}."
        return "In brackets: confidence." if any(each.chance is not None for each in scored) else ""

    def row(self, position: int) -> int:
        return int(position if isinstance(self.scored_set.rows, slice) else self.scored_set.rows[position])

    def _worst_first(self) -> np.ndarray:
        found = [each for each in self._mistakes if each is not None]
        if not found:
            return np.arange(self.scored_set.size)
        return np.argsort(
            -np.sum(found, axis=0, dtype=float if self._task.numeric else np.int16), kind="stable"
        )

    def _sorted_by(self, column: int) -> np.ndarray:
        if (name := self.columns[column]) is None:
            scored = list(self._scored.values())[column - self._first_model]
            keys = next(
                each
                for each in (scored.score, scored.chance, scored.answer, scored.answered)
                if each is not None
            )
        else:
            values = self.scored_set.evaluation.cases.frame[name]
            keys = (
                values.to_numpy(float, na_value=np.nan)
                if pd.api.types.is_numeric_dtype(values)
                else encode(values).codes
            )[self.scored_set.rows]
        return np.argsort(keys, kind="stable")

    def order(self, rows: Rows, column: int | None = None, descending: bool = False) -> np.ndarray:
        """The positions to show: by one column as supplied, or else the mistakes first."""
        order, lines = self._ordering(column, descending)
        return order if isinstance(rows, slice) else order.take(np.sort(lines[rows]))

    def _ordered(self, column: int | None, descending: bool) -> tuple[np.ndarray, np.ndarray]:
        """Every position in order, and the line that each is on, so that a selection sorts only itself."""
        order = self._worst_first() if column is None else self._sorted_by(column)[:: -1 if descending else 1]
        lines = np.empty(len(order), np.int32)
        lines[order] = np.arange(len(order), dtype=np.int32)
        return order.astype(np.int32), lines

    def _values(self, positions: tuple[int, ...]) -> tuple[pd.DataFrame, pd.DataFrame]:
        rows = np.array([self.row(position) for position in positions])
        before = self.scored_set.evaluation.cases.frame.iloc[rows]
        try:
            strength = self.scored_set.case_set.strength
            return before, self._stresser.apply(
                self._scenario, strength, rows, images=False
            ).frame if self._scenario else before
        except (
            InputError,
            StepError,
        ):  # The step's plugin is not on this computer, so only the originals are known.
            return before, before

    def prepare(self, order: np.ndarray) -> None:
        """Reads the first cases now, rather than while the window paints."""
        if len(order):
            self._block(tuple(order[:_BLOCK].tolist()))

    def cell(self, order: np.ndarray, line: int, column: int) -> tuple[str, bool]:
        """The text, and whether it marks a mistake."""
        position = int(order[line])
        if (name := self.columns[column]) is None:
            return self._answer(column - self._first_model, position)
        if name == self._task.setup.outcome and self._task.traits.options and (key := self._task.answer_key):
            return str(key.expected[self.row(position)] or BLANK), False
        start = line - line % _BLOCK
        return self._texts(tuple(order[start : start + _BLOCK].tolist()), name)[line - start], False

    def _column_texts(self, positions: tuple[int, ...], name: str) -> list[str]:
        before, after = self._block(positions)
        old = list(map(value_text, before[name].to_numpy()))
        if name == self._task.setup.outcome:
            return list(map(self._task.setup.naming.outcome, old))
        new = old if after is before else map(value_text, after[name].to_numpy())
        return [a if a == b else f"{a} → {b}" for a, b in zip(old, new, strict=True)]

    def _answer(self, place: int, position: int) -> tuple[str, bool]:
        scored, mistakes = list(self._scored.values())[place], self._mistakes[place]
        if not scored.answered[position]:
            return f"✕ {self._task.no_answer(scored, position)}", True
        text, found = (
            self._task.cell(scored, position),
            self.scored_set.attack_on(list(self._scored)[place].name),
        )
        if (
            found is not None
            and attacks.fooled(found.slice(position, 1), self.scored_set.case_set.strength)[0]
        ):
            case = self.scored_set.evaluation.cases.frame.iloc[self.row(position)]
            text += f" after {attacks.change_words(case, found, position)}"
        main = self.scored_set.clean.evaluation.main
        if main.name in scored.extra and np.isfinite(rating := scored.extra[main.name][position]):
            text = f"[{shown(float(rating), main.unit)}] {text}"
        if self.scored_set.evaluation.cases.counted is not None and not scored.present[position]:
            return f"{text} (not counted)", False
        if mistakes is None or self._task.numeric or not scored.known[position]:
            return text, False
        return f"{'✕' if mistakes[position] else '✓'} {text}", bool(mistakes[position])
