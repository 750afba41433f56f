"""Which cases are rated, and the items that their answers make."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from workbench.domain.rating.panel import Answer, Drawn, Item, Panel
from workbench.domain.rating.rubric import Rubric

MOST_PAIRS = 3
"""For one case. With many models, a random few of the pairs spare the raters and still rank them all."""


def new_id(chance: random.Random) -> str:
    """A random id, which gives away nothing about what it names."""
    return f"{chance.getrandbits(48):012x}"


def drawn_rows(
    pool: np.ndarray,
    size: int,
    count: int,
    seed: int,
    taken: Collection[int],
    groups: np.ndarray | None = None,
) -> list[int]:
    """`count` rows of `pool`, out of `size` cases; with `groups`, as nearly equal numbers of each as can be.

    One order of the cases serves every draw, so that drawing again cannot fish for a kinder sample.
    """
    rank = np.random.default_rng([seed, 6]).permutation(size)
    free = pool[~np.isin(pool, list(taken))]
    order = free[np.argsort(rank[free])]
    if groups is not None:
        had = np.bincount(groups[list(taken)], minlength=groups.max() + 1)
        place = np.empty(len(order), dtype=int)
        for code in np.unique(groups[order]):
            own = groups[order] == code
            place[own] = had[code] + np.arange(own.sum())
        order = order[np.argsort(place, kind="stable")]
    return [int(row) for row in order[:count]]


def items_of(
    row: int, answers: Mapping[str, str], rubric: Rubric, drawn: Drawn, chance: random.Random
) -> Iterator[Item]:
    """`answers` holds each model's answer to the case, where it gave one."""
    if any(question.kind != "comment" for question in rubric.asked(1)):
        by_text: dict[str, list[str]] = {}
        for model, text in answers.items():
            by_text.setdefault(text, []).append(model)
        for text, (model, *also) in by_text.items():
            answer = Answer(model=model, text=text, also=tuple(also))
            yield Item(id=new_id(chance), row=row, answers=(answer,), drawn=drawn)
    if any(question.kind == "preference" for question in rubric.questions):
        pairs = list(combinations(answers, 2))
        for pair in pairs if len(pairs) <= MOST_PAIRS else chance.sample(pairs, MOST_PAIRS):
            both = tuple(Answer(model=model, text=answers[model]) for model in pair)
            yield Item(id=new_id(chance), row=row, answers=both, drawn=drawn)


def numbered(items: Sequence[Item], panel: Panel) -> list[Item]:
    """Numbered on from the panel's last. Within a case it is by chance, so a number gives no model away."""
    cases = {row: place for place, row in enumerate(dict.fromkeys(item.row for item in items))}
    order = sorted(items, key=lambda item: (cases[item.row], item.id))
    numbers = {item.id: number for number, item in enumerate(order, len(panel.items) + 1)}
    return [item.but(number=numbers[item.id], version=panel.version) for item in items]
