"""Keeping single cases out of a report, where a sentence made for the window would quote one."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

from workbench.domain.labels import label_text
from workbench.findings import Summary
from workbench.results.evaluation import Evaluation

_WITHHELD = "(left out, because it quotes a case)"
_SHORTEST, _OPENING = 4, 30
_LONGEST_WORD = 15
"""A shorter answer could be any word of the report, which would then be struck out everywhere."""


def without_cases(summary: Summary) -> Summary:
    cut = (replace(each, message=each.message.redacted()) for each in summary.findings)
    return replace(summary, findings=tuple(cut))


@dataclass(frozen=True)
class Quotations:
    """Models' error messages and stray answers that repeat a case's id or the start of its text."""

    messages: tuple[str, ...]

    @classmethod
    def of(cls, evaluation: Evaluation) -> Self:
        scored_set, frame = evaluation.supplied, evaluation.cases.frame
        for who in evaluation.models:
            scored_set.result(who.name)
        said = [*scored_set.errors.values(), *(each.reason for each in evaluation.run.entries)]
        messages = {each.rpartition("Its own message was: ")[2] for each in said} - {""}
        if evaluation.setup.has_classes and not evaluation.task.language:
            given = {label for who in evaluation.models for label in scored_set.labels_given(who.name)}
            strays = (each for each in given if evaluation.cases.classes.find(each) is None)
            messages |= {each for each in strays if len(each) > _LONGEST_WORD}
        if not messages:
            return cls(())
        telling = [
            each.name
            for each in evaluation.setup.columns
            if each.kind == "text" or each.role in ("id", "unit")
        ]
        values = {label_text(value)[:_OPENING] for name in telling for value in frame[name].dropna().unique()}

        def quotes(message: str) -> bool:
            starts = (found.start() for found in re.finditer(r"(?<!\w)\S", message))
            ends = [found.end() for found in re.finditer(r"\S(?!\w)", message)]
            return any(
                message[start:end] in values
                for start in starts
                for end in (*ends, start + _OPENING)
                if _SHORTEST <= end - start <= _OPENING
            )

        return cls(tuple(sorted(filter(quotes, messages), key=len, reverse=True)))

    def removed_from(self, value: Any) -> Any:
        """From a text, or from every text of a document."""
        if isinstance(value, str):
            for message in self.messages:
                # A heading or a label may hold it cut short.
                if value.endswith("…") and len(value) > _LONGEST_WORD and message.startswith(value[:-1]):
                    return _WITHHELD
                value = value.replace(message, _WITHHELD)
        elif self.messages and isinstance(value, dict):
            return {key: self.removed_from(item) for key, item in value.items()}
        elif self.messages and isinstance(value, list | tuple):
            return [self.removed_from(item) for item in value]
        return value
