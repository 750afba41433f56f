"""Looking for the fewest changed words that make a model wrong, while a reader sees the same meaning."""

from __future__ import annotations

import bisect
import math
import re
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import ColumnProfile, Draws, Found, Search, Setting, Target

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 20_000
_ONE_WORD = 1e-6  # Any amount above nothing allows one word.
_WORD = re.compile(r"(\w+(?:['’]\w+)*)")
_NEGATIONS = re.compile(
    "no|not|nor|non|none|nope|never|neither|nothing|nobody|nowhere|without|hardly|barely|scarcely|rarely"
    "|seldom|unless|except|lacks?|lacking|cannot|(ca|wo|ai|do|does|did|is|are|was|were|has|have|had)nt"
    "|(could|should|would|must|need)nt"
    "|nicht|nichts|nie|niemals|nein|kein(e[mnrs]?)?|ohne|ne|pas|jamais|rien|aucune?|sans"
    "|nunca|nada|ni|sin|não|sem|mai|senza|niet|geen|nooit|не|нет|ни|без",
    re.IGNORECASE,
)
# What turns a word into its opposite stays whole, as in "unhelpful" and "useless".
_PARTS = re.compile(r"(un|in|im|il|ir|dis|mis|non|anti|.)(.*?)(less(?:ly|ness)?|.)", re.IGNORECASE)
_LOOK_ALIKE = dict(zip("aceijopsxyABCEHKMOPTX", "асеіјорѕхуАВСЕНКМОРТХ", strict=True))
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_BESIDE = {key: row[max(i - 1, 0) : i + 2].replace(key, "") for row in _KEY_ROWS for i, key in enumerate(row)}
# Model-written, and kept to words that can stand for each other in nearly any sentence.
_SAME = (
    "excellent outstanding, superb terrific fantastic wonderful marvellous, awful atrocious, "
    "terrible dreadful horrible, amazing astonishing, bad lousy, boring dull tedious, stupid dumb, "
    "delicious tasty, beautiful gorgeous, happy glad, angry furious, rude discourteous, polite courteous, "
    "disappointed dissatisfied, useless worthless, faulty defective, big large, huge gigantic, "
    "small tiny, quick speedy, quickly rapidly swiftly, slow sluggish, expensive costly pricey, "
    "easy effortless, difficult tough, wrong mistaken, hate detest loathe, hated detested loathed, "
    "love adore, loved adored, buy purchase, bought purchased, "
    "choose select, movie film, movies films, "
    "maybe perhaps, often frequently, almost nearly, really truly, completely totally, also additionally, "
    "mistake blunder, refund reimbursement, customer client, doctor physician, illness sickness"
)
_SYNONYMS = {word: group.split() for group in _SAME.split(",") for word in group.split()}

_Edits = dict[int, str]
"""New spellings, by the number of the word."""
_Answers = list[tuple[bool, float]]
_Steps = Generator[list[_Edits], _Answers, _Answers]


class WordChanges(Search):
    name = "word-changes"
    title = "Small changes to words"
    explanation = "Looks for the fewest typos, look-alike letters or synonyms that make the model wrong."
    kinds = ("text",)
    maximum = 0.5
    default = 0.15
    settings = (
        Setting(
            name="budget",
            title="Most tries per case",
            kind="whole",
            default=200,
            minimum=10,
            maximum=10_000,
            help="More tries find more, and take longer.",
        ),
    )

    def search(
        self,
        target: Target,
        cases: pd.DataFrame,
        profiles: Sequence[ColumnProfile],
        amount: float,
        settings: Mapping[str, Any],
        draws: Draws,
    ) -> Found:
        budget = int(settings.get("budget", 200))
        attacks = [
            _Attack(texts, amount, budget, np.random.default_rng(int(seed * 2**52)))
            for texts, seed in zip(cases.to_numpy(dtype=object).tolist(), draws.uniform(), strict=True)
        ]

        def frame(versions: list[tuple[int, _Edits]]) -> pd.DataFrame:
            import pandas as pd

            texts = [attacks[row].written(edits) for row, edits in versions]
            index = cases.index[[row for row, _ in versions]]
            return pd.DataFrame(texts, index, cases.columns, dtype=object).astype(cases.dtypes)

        # Each case's search pauses at every question, so that all cases share the calls to the model.
        running = [attack.run() for attack in attacks]
        waiting = {row: asked for row, steps in enumerate(running) if (asked := next(steps, None))}
        while waiting:
            versions = [(row, edits) for row, asked in waiting.items() for edits in asked]
            answers: dict[int, _Answers] = {row: [] for row in waiting}
            for first in range(0, len(versions), _MOST_ROWS):
                part = versions[first : first + _MOST_ROWS]
                for (row, _), fooled, firmness in zip(part, *target.ask(frame(part)), strict=True):
                    answers[row].append((bool(fooled), float(firmness)))
            for row, given in answers.items():
                try:
                    waiting[row] = running[row].send(given)
                except StopIteration:
                    del waiting[row]
        return Found(
            cases=frame([(row, attack.best) for row, attack in enumerate(attacks)]),
            sizes=np.array([attack.size(attack.best) if attack.best else np.inf for attack in attacks]),
            method=f"changing words, with up to {budget:,} queries per case",
        )

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"Up to {amount:.0%} of the words, and at least one" if amount else "No words change"


def _may_change(word: str) -> bool:
    """Not figures, contractions such as "isn't", or scripts in which one sign is a whole word."""
    return (
        len(word) > 2 and word.isalpha() and word.lower() != word.upper() and not _NEGATIONS.fullmatch(word)
    )


def _spellings(word: str, luck: np.random.Generator) -> list[str]:
    """One of each kind of change. The first and last letters stay, which keeps a word readable."""
    parts = _PARTS.fullmatch(word)
    assert parts
    head, middle, tail = parts.groups()
    middles = []
    if middle:
        alike, double, swap, drop, slip, gap = (int(u * len(middle)) for u in luck.random(6))
        if places := [place for place, letter in enumerate(middle) if letter in _LOOK_ALIKE]:
            place = places[alike % len(places)]
            middles.append(middle[:place] + _LOOK_ALIKE[middle[place]] + middle[place + 1 :])
        # In a short word, other slips too often spell a different word.
        if len(word) > 3:
            middles.append(middle[: double + 1] + middle[double:])
        if len(word) > 4 and len(middle) > 1:
            swap = min(swap, len(middle) - 2)
            middles.append(middle[:swap] + middle[swap + 1] + middle[swap] + middle[swap + 2 :])
            middles.append(f"{middle[: gap or 1]} {middle[gap or 1 :]}")
        if len(word) > 5:
            middles.append(middle[:drop] + middle[drop + 1 :])
            middles += [middle[:slip] + key + middle[slip + 1 :] for key in _BESIDE.get(middle[slip], "")[:1]]
    cased = str.upper if word.isupper() else str.capitalize if word[0].isupper() else str.lower
    spellings = [head + new + tail for new in middles] + [*map(cased, _SYNONYMS.get(word.lower(), ()))]
    # A slip must not make a negation either, as in "not able" from "notable".
    return [
        new
        for new in dict.fromkeys(spellings)
        if new != word and not any(map(_NEGATIONS.fullmatch, new.split()))
    ]


class _Attack:
    """The search for one case."""

    def __init__(self, texts: list[Any], amount: float, budget: int, luck: np.random.Generator) -> None:
        self.texts, self.amount, self.left, self.luck = texts, amount, budget, luck
        # Splitting leaves the words at the odd places, and all that lies between them untouched.
        self.pieces = [_WORD.split(text) if isinstance(text, str) else [] for text in texts]
        self.words = [
            (column, place)
            for column, pieces in enumerate(self.pieces)
            for place in range(1, len(pieces), 2)
            if amount > 0 and _may_change(pieces[place])
        ]
        self.reserve = budget // 10
        self.best: _Edits = {}
        self.known: dict[int, list[str]] = {}

    def spellings(self, word: int) -> list[str]:
        if word not in self.known:
            column, place = self.words[word]
            self.known[word] = _spellings(self.pieces[column][place], self.luck)
        return self.known[word]

    def written(self, edits: _Edits) -> list[Any]:
        pieces = [list(column) for column in self.pieces]
        for word, new in edits.items():
            column, place = self.words[word]
            pieces[column][place] = new
        return ["".join(new) if new else text for new, text in zip(pieces, self.texts, strict=True)]

    def size(self, edits: _Edits) -> float:
        counts = Counter(self.words[word][0] for word in edits)
        shares = [count / (len(self.pieces[column]) // 2) for column, count in counts.items() if count > 1]
        return max(shares, default=min(_ONE_WORD, self.amount))

    def allowed(self, edits: _Edits) -> bool:
        """Within the amount, and smaller than the best so far."""
        if self.best:
            return (self.size(edits), len(edits)) < (self.size(self.best), len(self.best))
        return self.size(edits) <= self.amount + 1e-12

    def ask(self, versions: list[_Edits], keep: int) -> _Steps:
        asked = versions[: max(self.left - keep, 0)]
        self.left -= len(asked)
        answers = (yield asked) if asked else []
        for edits, (fooled, _) in zip(asked, answers, strict=True):
            if fooled and edits and self.allowed(edits):
                self.best = edits
        return answers + [(False, math.inf)] * (len(versions) - len(asked))

    def unfinished(self) -> bool:
        return self.left > self.reserve and len(self.best) != 1

    def run(self) -> Generator[list[_Edits], _Answers, None]:
        if not self.words:
            return
        # A word matters as much as misspelling it does. A long text is ranked by stretches of words.
        stretches = np.array_split(np.arange(len(self.words)), min(len(self.words), max(self.left // 2, 1)))
        probes = [
            {w: new for w in stretch.tolist() for new in self.spellings(w)[:1]} for stretch in stretches
        ]
        (_, start), *answers = yield from self.ask([{}, *probes], 0)
        order = np.argsort([firmness for _, firmness in answers], kind="stable")
        ranked = [word for place in order for word in stretches[place].tolist() if self.spellings(word)]
        if any(math.isfinite(firmness) and firmness != start for _, firmness in answers):
            yield from self.greedy(ranked, start)
            yield from self.prune()
        # Single changes that the greedy path passed over, with half of what is left.
        singles = [{word: new} for word in ranked for new in self.spellings(word)[1:]]
        if self.unfinished():
            yield from self.ask(singles[: self.left // 2], self.reserve)
        while self.unfinished() and (guesses := self.guesses(ranked)):
            before = self.best
            yield from self.ask(guesses, self.reserve)
            if self.best is not before:
                yield from self.prune()

    def greedy(self, ranked: list[int], firmness: float) -> Generator[list[_Edits], _Answers, None]:
        edits: _Edits = {}
        for word in ranked:
            if self.best or not self.unfinished():
                return
            # Where many words may change, the budget is better spent on more words than on more spellings.
            each = max(
                int((self.left - self.reserve) / max(self.amount * len(self.words) - len(edits), 1)), 1
            )
            versions = [edits | {word: new} for new in self.spellings(word)[:each]]
            if self.allowed(versions[0]):
                answers = yield from self.ask(versions, self.reserve)
                for version, (_, firm) in zip(versions, answers, strict=True):
                    if firm < firmness:
                        edits, firmness = version, firm

    def guesses(self, ranked: list[int]) -> list[_Edits]:
        """Random sets of as many words as allowed, which is all there is to go on with labels alone."""
        found = []
        for _ in range(16):
            words = self.luck.permutation(ranked).tolist()
            count = bisect.bisect(range(1, len(words) + 1), False, key=partial(self.too_many, words))
            edits = {
                word: self.spellings(word)[int(pick * len(self.spellings(word)))]
                for word, pick in zip(words, self.luck.random(count), strict=False)
            }
            if len(edits) > 1 and edits not in found:
                found.append(edits)
        return found

    def too_many(self, words: list[int], count: int) -> bool:
        return not self.allowed(dict.fromkeys(words[:count], ""))

    def prune(self) -> Generator[list[_Edits], _Answers, None]:
        """Puts back the words that are not needed: in a long text, several at a time first."""
        for block in sorted({len(self.best) // 4, len(self.best) // 16, 1} - {0}, reverse=True):
            words = list(self.best)[::-1]
            for first in range(0, len(words), block):
                back = set(words[first : first + block])
                if self.left and (rest := {word: new for word, new in self.best.items() if word not in back}):
                    yield from self.ask([rest], 0)
