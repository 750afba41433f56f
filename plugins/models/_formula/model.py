"""A written model: an optional table, then lines of `name = arithmetic`, of which the last is the answer."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from workbench.sdk import Message, ModelError, ModelInfo, Prediction

from . import messages
from .arithmetic import Expression, Sheet, plain
from .headings import cells_of, headings_in
from .scorecard import Scorecard

_TOTAL = "total"
_LOG_ODDS = r"(?i)(?:logit|log[ _-]?odds)\b[\w ()]*|(?:ln|log) *[(\[] *\w+ */ *\(? *1 *- *\w+ *\)? *[)\]]"
_DEFINITION = re.compile(rf"\s*((?:{_LOG_ODDS[4:]})|[^\W\d][\w ]*?|p\([\w =]+\))\s*=(?!=)(.*)", re.IGNORECASE)


class Written:
    def __init__(self, text: str) -> None:
        self._table: Scorecard | None = None
        self._steps: list[tuple[int, str, Expression]] = []
        self._read(plain(text).splitlines())
        inputs = self._inputs()
        self._unlisted: set[str] = set()
        self._log_odds = bool(self._steps and re.fullmatch(_LOG_ODDS, self._steps[-1][1]))
        self._either = False
        notes: list[Message] = []
        kind = "A written formula"
        if self._table:
            kind = "A scorecard" if self._table.headings.points else "A table of coefficients"
            if not self._steps and not self._table.headings.points:
                self._either = self._table.constant is not None
                notes.append(messages.read_as_logistic() if self._either else messages.no_intercept())
        self._info = ModelInfo(description=kind, inputs=inputs, notes=notes)

    def _read(self, lines: list[str]) -> None:
        formulas: list[tuple[int, str, str]] = []
        headed = next((n for n, line in enumerate(lines, 1) if "=" not in line and headings_in(line)), 0)
        for number, line in enumerate(lines, 1):
            if re.fullmatch(r"[\s|:;,=-]*|\s*#.*", line):
                continue
            if number == headed and (headings := headings_in(line)):
                self._table = Scorecard(headings)
                continue
            cells = cells_of(line, self._table.headings.separator) if self._table else [line]
            if len(filled := list(filter(None, cells))) == 1:
                line = filled[0]
            found = _DEFINITION.fullmatch(line)
            if self._table and not (found and (len(filled) == 1 or _TOTAL in found[2].casefold())):
                try:
                    self._table.add(number, cells)
                except ModelError as error:
                    raise ModelError(messages.in_line(number, error.message)) from None
            elif found:
                formulas.append((number, found[1].strip(), found[2]))
            elif formulas and re.search(r"[-+*/(=]\s*\n|\n\s*[-+*/)]", f"{formulas[-1][2]}\n{line}"):
                formulas[-1] = (*formulas[-1][:2], f"{formulas[-1][2]} {line}")
            elif formulas:
                raise ModelError(messages.in_line(number, messages.unexpected(line.strip()[:40])))
            elif not headed and re.search(r"\d.*[+*]|[+*].*\d", line):
                formulas.append((number, "answer", line))
            # Anything else comes first, and is a title.
        for variable in self._table.variables.values() if self._table else ():
            variable.settle(bool(self._table and self._table.headings.points))
        for number, name, formula in formulas:
            try:
                self._steps.append((number, name, Expression(formula)))
            except ModelError as error:
                raise ModelError(messages.in_line(number, error.message)) from None
        self._before = sum(number < headed for number, _, _ in self._steps)

    def _inputs(self) -> list[str]:
        """A paper may give the risk first and its parts after, so lines are put in the order of need."""
        if not self._table and not self._steps:
            raise ModelError(messages.no_formula())
        if not self._table:
            first, *rest = self._steps
            if rest and all(
                any(s[1] in other[2].names for other in self._steps if other is not s) for s in rest
            ):
                self._steps = [*reversed(rest), first]
        parts = [(number, name, each.names) for number, name, each in self._steps]
        if self._table:
            parts.insert(self._before, (self._steps[-1][0] if self._steps else 0, _TOTAL, self._table.names))
        inputs: dict[str, None] = {}
        for place, (number, name, names) in enumerate(parts):
            inputs |= dict.fromkeys(each for each in names if each not in [part[1] for part in parts[:place]])
            if parts[place + 1 :] and not any(name in later[2] for later in parts[place + 1 :]):
                raise ModelError(messages.in_line(number, messages.unused(name)))
        if not inputs:
            raise ModelError(messages.no_columns())
        self._values = [(name, each.value) for _, name, each in self._steps]
        if self._table:
            self._values.insert(self._before, (_TOTAL, self._table.value))
        self._steps = self._steps[self._before :]
        return list(inputs)

    @property
    def info(self) -> ModelInfo:
        notes = map(messages.fits_no_row, sorted(self._unlisted))
        return replace(self._info, notes=(*notes, *self._info.notes))

    def _known_categories(self, cases: pd.DataFrame) -> dict[str, list[object]]:
        """Of the variables whose values are all listed; and of any with a word that none of the cases has."""
        met = self._worked_out(cases).met if len(cases) > 1 else {}
        unmet = {name for (name, _), found in met.items() if not found}
        words: dict[str, list[object]] = {
            name: [word for each, word in met if each == name] for name in unmet
        }
        return words | {
            name: [word for row in each.rows for word in row.words]
            for name, each in (self._table.variables.items() if self._table else ())
            if each.other is None and name in cases and not any(row.band for row in each.rows)
        }

    def _worked_out(self, cases: pd.DataFrame) -> Sheet:
        sheet = Sheet(cases)
        with np.errstate(all="ignore"):
            for name, value in self._values:
                sheet.worked[name] = value(sheet) + np.zeros(len(cases))
        return sheet

    def predict(self, cases: pd.DataFrame) -> Prediction:
        sheet = self._worked_out(cases)
        found = sheet.worked[self._values[-1][0]]
        self._unlisted |= sheet.unlisted
        found = np.where(np.isfinite(found), found, np.nan)
        if self._log_odds:
            return Prediction(scores=expit(found), numbers=expit(found))
        return Prediction(scores=expit(found) if self._either else found, numbers=found)
