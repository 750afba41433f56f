"""The plain name, the technical name and the one-sentence explanation of each term."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from workbench import paths


@dataclass(frozen=True)
class Term:
    """The words for a measure or a method, wherever it is shown."""

    title: str
    term: str
    explanation: str
    among: str = "cases"
    """What the figure is a share of."""
    demand: str = ""
    """A criterion on it in plain words, with … where the limit goes."""

    @property
    def full(self) -> str:
        return f"{self.title} ({self.term})" if self.term else self.title

    @property
    def inline(self) -> str:
        """For the middle of a sentence."""
        return self.full[0].lower() + self.full[1:]


@cache
def entries() -> dict[str, dict[str, Any]]:
    """The whole glossary by name, with its blanks unfilled."""
    topics = sorted(paths.resource("glossary").glob("*.toml"))
    return {k: v for path in topics for k, v in tomllib.loads(path.read_text(encoding="utf-8")).items()}


def term(name: str, **labels: str) -> Term:
    """One entry. `labels` fill its blanks, such as the name of the positive outcome."""
    labels = {"called": labels.get("positive", "")} | labels
    return Term(
        **{field: text.format(**labels) for field, text in entries()[name].items() if field != "refers_to"}
    )


def refers_to(name: str) -> list[str]:
    """The settings on which a measure's meaning depends: such as "positive" or "groups"."""
    return entries().get(name, {}).get("refers_to", [])
