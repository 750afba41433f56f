"""Whether answers given at two times come from one and the same model."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from workbench.analysis.intervals.common import generator
from workbench.domain.hosted_watch import Said

_DRAWS = 9_999
_ROUNDING = 1e-6
_FLIPS, _WORD_SLOTS = 1_999, 2_048


@dataclass(frozen=True)
class SameModelResult:
    probes: int
    """Those that were answered all four times."""
    unsteady: int
    """Answered in two ways within one asking."""
    changed: int
    """With no answer in common between the askings."""
    p: float


def _distance(first: Said, second: Said) -> float:
    if isinstance(first, str) and isinstance(second, str):
        one, other = sorted(" ".join(each.split()) for each in (first, second))
        # Any difference counts for half, since one changed word can be the whole answer.
        return 0.0 if one == other else 1 - SequenceMatcher(None, one.split(), other.split()).ratio() / 2
    if isinstance(first, tuple) and isinstance(second, tuple) and len(first) == len(second):
        gap, size = np.abs(np.subtract(first, second)).sum(), np.abs([first, second]).sum()
        return float(gap / size) ** 0.5 if gap > _ROUNDING * size else 0.0
    return 1.0


def compare_answers(
    before: Sequence[tuple[Said, Said]], after: Sequence[tuple[Said, Said]]
) -> SameModelResult:
    """A permutation test. From one model, each way of pairing a probe's four answers is as likely."""
    fours = [(*old, *new) for old, new in zip(before, after, strict=True) if None not in (*old, *new)]
    if not fours:
        return SameModelResult(0, 0, 0, 1.0)
    pairings = ((0, 1, 2, 3), (0, 2, 1, 3), (0, 3, 1, 2))
    apart = np.array(
        [[(_distance(f[a], f[b]), _distance(f[c], f[d])) for a, b, c, d in pairings] for f in fours]
    )
    within = apart.sum(axis=2)
    drawn = within[np.arange(len(fours)), generator().integers(3, size=(_DRAWS, len(fours)))].sum(axis=1)
    p = (1 + np.count_nonzero(drawn <= within[:, 0].sum() + 1e-12)) / (_DRAWS + 1)
    return SameModelResult(
        len(fours), int((within[:, 0] > 0).sum()), int((apart[:, 1:] > 0).all(axis=(1, 2)).sum()), float(p)
    )


def _words(texts: Sequence[str]) -> np.ndarray:
    """Which words each text has, hashed, as a row of length 1."""
    found = np.zeros((len(texts), _WORD_SLOTS))
    for row, text in enumerate(texts):
        words = re.findall(r"\w+", text.casefold())
        found[row, [zlib.crc32(word.encode(errors="replace")) % _WORD_SLOTS for word in words]] = 1
    return found / np.sqrt(found.sum(axis=1, keepdims=True).clip(1))


def compare_replies(before: Sequence[str], after: Sequence[str], expected: Sequence[str]) -> float:
    """The p-value for one model having written both replies to each case, in which case they may swap.

    Sign-flip tests of their words, their length and whether they hold the expected answer, with Bonferroni's
    correction. The statistic is the squared length of the mean difference (a linear-kernel MMD).
    """

    def features(texts: Sequence[str]) -> list[np.ndarray]:
        right = [
            bool(re.search(rf"(?<!\w){re.escape(wanted)}(?!\w)", text, re.I)) if wanted else False
            for text, wanted in zip(texts, expected, strict=True)
        ]
        return [_words(texts), np.log1p([[len(text)] for text in texts]), np.array(right, float)[:, None]]

    signs = generator().choice((-1.0, 1.0), (_FLIPS, len(before)))
    found = []
    for old, new in zip(features(before), features(after), strict=True):
        if (change := (new - old)[:, (new != old).any(axis=0)]).size:
            drawn, seen = ((signs @ change) ** 2).sum(axis=1), (change.sum(axis=0) ** 2).sum()
            found.append((1 + np.count_nonzero(drawn >= seen - 1e-9)) / (_FLIPS + 1))
    return float(min(1.0, len(found) * min(found))) if found else 1.0


def other_figures(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether most replies now give one number in the place of another, which is more than rewording."""
    pairs = ([set(re.findall(r"\d+", text)) for text in pair] for pair in zip(before, after, strict=True))
    return 2 * sum(bool(old - new and new - old) for old, new in pairs) > len(before)
