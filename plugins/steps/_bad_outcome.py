"""Which of two outcomes is the bad one. It need not be the one that counts as "yes"."""

from __future__ import annotations

import re

from workbench.sdk import Population, StepError

from . import messages

_BAD = re.compile(r"\b(bad|default|delinq|charged?\W?off|writ\w+\W?off|arrears|fraud|unpaid|loss)")
_GOOD = re.compile(r"\b(good|(re)?paid|performing|creditworthy|approved)")
_NOT = re.compile(r"\b(no|not|non|never)\b")
_YES_OR_NO = {"1": 1, "yes": 1, "y": 1, "true": 1, "0": -1, "no": -1, "n": -1, "false": -1}


def _badness(name: str) -> int:
    """1 for words of a bad outcome, -1 for those of a good one, and otherwise 0."""
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return (bool(_BAD.search(words)) - bool(_GOOD.search(words))) * (-1 if _NOT.search(words) else 1)


def bad_outcome(population: Population) -> str:
    """The one that is not favourable; failing that, the one that is named so; failing that, the rarer."""
    counts = population.labels(population.outcome).value_counts()
    counts = {str(label): count for label, count in counts.items() if count and label != "(blank)"}
    if len(counts) != 2:
        raise StepError(messages.one_outcome() if len(counts) < 2 else messages.not_two_outcomes())

    def rank(label: str) -> tuple[bool, int, int, str]:
        named = _badness(label) or _badness(population.outcome) * _YES_OR_NO.get(label.casefold(), 0)
        return label == population.favourable, -named, counts[label], label

    return min(counts, key=rank)
