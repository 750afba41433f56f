"""Finding which cases of a batch make a model fail, so that the others are still answered."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain.answers import error_cell
from workbench.domain.wording import shortened
from workbench.engine.host import messages
from workbench.engine.host.answer_rows import failures
from workbench.sdk import ModelError
from workbench.sdk.errors import declared

_SINGLE_TRIES = 60
_WITNESSES = 3
_CONFIRMATIONS = 30
_BLANK = object()


class Isolator:
    """Halves a failing batch until the failing cases stand alone.

    That costs two calls per failing case, and a model that rejects blanks can fail on most. So once a
    blank or a word has been seen to break cases that work without it, and a sample of those that hold it
    all fail, the others that hold it are not tried.
    """

    def __init__(self, predict: Callable[[pd.DataFrame], pa.Table]) -> None:
        self._predict, self._fresh = predict, True
        self._witnesses: list[pd.DataFrame] = []
        self._poison: dict[tuple[str, object], str | None] = {}
        self._confirmed: Counter[tuple[str, object]] = Counter()

    def answer(self, cases: pd.DataFrame) -> pa.Table:
        first, fresh, self._fresh = self._attempt(cases), self._fresh, False
        if isinstance(first, pa.Table):
            # Not from later batches, which may or may not pass through this process.
            if fresh:
                self._witnesses = [cases.iloc[[row]] for row in range(min(len(cases), _WITNESSES))]
            return first
        if len(cases) > _SINGLE_TRIES and not self._witnesses and not self._find_witnesses(cases):
            return failures([first] * len(cases))
        errors, done = np.full(len(cases), "", dtype=object), np.zeros(len(cases), dtype=bool)
        for suspect, message in self._poison.items():
            if message:
                self._rule_out(cases, suspect, message, errors, done)
        parts: list[tuple[np.ndarray, pa.Table]] = []
        pending = [np.arange(len(cases))]
        while pending:
            rows = pending.pop()
            rows = rows[errors[rows] == ""]
            if not len(rows):
                continue
            result = self._attempt(cases.iloc[rows])
            if isinstance(result, pa.Table):
                parts.append((rows, result))
                done[rows] = True
            elif len(rows) > 1:
                pending += np.array_split(rows, 2)
            else:
                errors[rows] = result
                self._learn(cases, int(rows[0]), errors, done)
        failed = np.flatnonzero(errors != "")
        parts.append((failed, failures(errors[failed].tolist())))
        table = pa.concat_tables([table for _, table in parts], promote_options="permissive")
        return table.take(np.argsort(np.concatenate([rows for rows, _ in parts])))

    def whole(self, cases: pd.DataFrame) -> pa.Table | None:
        """One try, from which nothing is learnt."""
        return found if isinstance(found := self._attempt(cases), pa.Table) else None

    def _attempt(self, cases: pd.DataFrame) -> pa.Table | str:
        """The answers, or the error as the answer table holds it."""
        try:
            return self._predict(cases.copy())
        except (ModelError, MemoryError):
            raise
        except KeyError as error:  # Its message is often the bare name.
            return error_cell(messages.key_not_found(shortened(str(error), 240)))
        except Exception as error:
            own = shortened(str(error).strip().split("\n")[0], 240)
            return error_cell(declared(error) or own or type(error).__name__)

    def _find_witnesses(self, cases: pd.DataFrame) -> bool:
        """Look for cases that work, among those with the fewest blanks first."""
        shuffled = np.random.default_rng(0).permutation(len(cases))
        order = shuffled[np.argsort(cases.isna().sum(axis=1).to_numpy()[shuffled], kind="stable")]
        for row in order[:_SINGLE_TRIES]:
            if isinstance(self._attempt(cases.iloc[[row]]), pa.Table):
                self._witnesses.append(cases.iloc[[row]])
                if len(self._witnesses) == _WITNESSES:
                    break
        return bool(self._witnesses)

    @staticmethod
    def _holding(values: pd.Series, value: object) -> np.ndarray:
        return (values.isna() if value is _BLANK else (values == value).fillna(False)).to_numpy(dtype=bool)

    def _rule_out(
        self,
        cases: pd.DataFrame,
        suspect: tuple[str, object],
        message: str,
        errors: np.ndarray,
        done: np.ndarray,
    ) -> None:
        """Fail the cases that hold the suspect value, unless one of them turns out to work.

        A blank may be allowed for some cases only, as a partner's income is for the unmarried.
        """
        holding = self._holding(cases[suspect[0]], suspect[1]) & (errors == "")
        tries = max(_CONFIRMATIONS - self._confirmed[suspect], 1)
        rows = np.random.default_rng(0).permutation(np.flatnonzero(holding))[:tries]
        if (holding & done).any() or any(
            isinstance(self._attempt(cases.iloc[[row]]), pa.Table) for row in rows
        ):
            self._poison[suspect] = None
        else:
            self._confirmed[suspect] += len(rows)
            errors[holding] = message

    def _learn(self, cases: pd.DataFrame, row: int, errors: np.ndarray, done: np.ndarray) -> None:
        if len(self._witnesses) < _WITNESSES:
            return
        for column in cases.columns:
            cell = cases[column].iloc[[row]]
            value = _BLANK if cell.isna().all() else cell.iloc[0]
            if not (value is _BLANK or isinstance(value, str)) or (column, value) in self._poison:
                continue
            holding = self._holding(cases[column], value)
            if holding.sum() <= _WITNESSES:
                continue
            message: pa.Table | str = ""
            for witness in self._witnesses:
                trial = witness.copy()
                trial[column] = cell.array
                if isinstance(message := self._attempt(trial), pa.Table):
                    break
            self._poison[column, value] = message if isinstance(message, str) else None
            if isinstance(message, str):
                self._rule_out(cases, (column, value), message, errors, done)
