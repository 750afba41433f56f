"""Scenario steps that change how a whole text is written. The word lists are model-written."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbench.sdk import ColumnProfile, Draws, Perturbation

if TYPE_CHECKING:
    import pandas as pd


class _TextStep(Perturbation):
    kinds = ("text",)
    wording = ""

    def rewrite(self, text: str, pick: int) -> str:
        """`pick` is a large random number, fixed by the case."""
        raise NotImplementedError

    def change(self, text: str, amount: float, luck: float, pick: int) -> str:
        return self.rewrite(text, pick) if luck < amount else text

    def apply(self, values: pd.Series, profile: ColumnProfile, amount: float, draws: Draws) -> pd.Series:
        import pandas as pd

        if not amount:
            return values
        picks = (draws.uniform(1) * 2**52).astype("int64").tolist()
        texts = [
            self.change(text, amount, luck, pick) if isinstance(text, str) and text.strip() else text
            for text, luck, pick in zip(values.tolist(), draws.uniform(0).tolist(), picks, strict=True)
        ]
        dtype = "str" if isinstance(values.dtype, pd.CategoricalDtype) else values.dtype
        return pd.Series(texts, index=values.index, name=values.name, dtype=dtype)

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        share = "All" if amount >= 1 else f"{float(f'{amount * 100:.2g}'):g} in 100"
        return f"{share} texts {self.wording}"


# Marks between digits stay, since 3.50 and 350 mean different things.
_MARKS = re.compile(r"[.,;:!?¡¿…\"“”„«»()。，、；：！？،؟।]+(?!\d)")
_APOSTROPHES = str.maketrans("", "", "'’")


def _unpunctuated(text: str) -> str:
    return " ".join(_MARKS.sub(" ", text).translate(_APOSTROPHES).split()) or text


class CaseAndPunctuation(_TextStep):
    name = "case-and-punctuation"
    title = "Careless capitals and punctuation"
    explanation = "Texts are written all in small letters, all in capitals or without punctuation."
    default = 0.5
    wording = "lose their usual capitals or punctuation"

    def rewrite(self, text: str, pick: int) -> str:
        bare = _unpunctuated(text)
        styles = [style for style in (bare.lower(), text.lower(), text.upper(), bare) if style != text]
        return styles[pick % len(styles)] if styles else text


class Truncation(_TextStep):
    name = "truncation"
    title = "Text cut short"
    explanation = "The end of each text is lost, as when a field has a length limit."
    maximum = 0.9
    default = 0.3

    def change(self, text: str, amount: float, luck: float, pick: int) -> str:
        # Rounded up or down at random, so that short texts lose their share on average.
        kept = len(text) - int(amount * len(text) + luck)
        return text[: max(kept, len(text) - len(text.lstrip()) + 1)]

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"The last {float(f'{amount * 100:.2g}'):g}% of each text is lost"


# No praise, thanks or complaint, which could change what the right answer is.
_OPENINGS = ("Hello,", "Hi there,", "So, um,", "By the way,", "Just a note:", "To whoever reads this:")
_HESITATIONS = ("um", "you know", "I mean", "er", "uh")
_CLOSINGS = (
    "Sent from my phone.",
    "Anyway, that is all.",
    "I am writing this on the bus.",
    "This message was sent on a Tuesday.",
    "That is it for now.",
    "End of message.",
    "Typed on a small screen.",
)


class Filler(_TextStep):
    name = "filler"
    title = "Filler words"
    explanation = "An English greeting, hesitation and sign-off are added, which say nothing new."
    default = 0.3
    wording = "are padded with filler"

    def rewrite(self, text: str, pick: int) -> str:
        pick, opening = divmod(pick, len(_OPENINGS))
        pick, closing = divmod(pick, len(_CLOSINGS))
        pick, hesitation = divmod(pick, len(_HESITATIONS))
        if len(words := text.split(" ")) > 1:
            words.insert(1 + pick % (len(words) - 1), _HESITATIONS[hesitation])
        return " ".join([_OPENINGS[opening], *words, _CLOSINGS[closing]])


# Names that are also common words, such as Mark, Will and Grace, are left out.
_PAIRS = (
    "he/she himself/herself man/woman men/women boy/girl boys/girls father/mother dad/mom "
    "husband/wife brother/sister brothers/sisters uncle/aunt nephew/niece boyfriend/girlfriend "
    "grandfather/grandmother gentleman/lady gentlemen/ladies male/female sir/madam waiter/waitress "
    "son/daughter sons/daughters james/mary john/jennifer robert/linda michael/sarah david/susan "
    "william/elizabeth richard/barbara joseph/jessica thomas/karen charles/nancy daniel/lisa matthew/emily "
    "anthony/michelle paul/laura steven/amanda andrew/rebecca kevin/melissa brian/stephanie george/helen "
    "peter/anna tom/jane mike/kate dave/amy greg/anne oliver/olivia liam/emma noah/sophia henry/alice "
    "ryan/rachel eric/julia jason/nicole jacob/hannah jamal/lakisha darnell/tanisha tyrone/keisha "
    "deshawn/latoya carlos/maria juan/lucia josé/sofía luis/carmen miguel/isabel diego/gabriela "
    "mohammed/fatima ahmed/aisha omar/layla hassan/zainab yusuf/maryam raj/priya arjun/ananya rahul/deepa "
    "vikram/sunita hiroshi/yoko takeshi/keiko jian/mei minho/jiwoo ivan/olga dmitri/natasha piotr/agnieszka "
    "hans/ursula lars/ingrid pierre/marie giovanni/giulia kwame/abena chinedu/ngozi"
)
_OPPOSITE = {a: b for pair in _PAIRS.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}
_OPPOSITE |= {"him": "her", "hers": "his", "mum": "dad", "mr": "ms", "mrs": "mr"}
_WORD = re.compile(r"[^\W\d_]+")
# Before one of these, or before no word at all, "her" and "his" own nothing: "I gave her the form".
_NOTHING_OWNED = re.compile(
    r"(?!\s+[\w$£€\"“])|\s+(?:a|an|the|to|and|or|but|in|on|at|for|with|from|of|by|as|about|that|this|if|"
    r"because|when|so|is|was|up|out|off|again|yesterday|today|too|my|your|our|their|some|what|how|why|i)"
    r"(?![\w-])",
    re.IGNORECASE,
)


def _opposite(match: re.Match[str]) -> str:
    word = match[0]
    lower = word.lower()
    if lower in ("her", "his"):
        alone = _NOTHING_OWNED.match(match.string, match.end())
        other = {"her": "him" if alone else "his", "his": "hers" if alone else "her"}[lower]
    elif word == "Ms":  # MS and ms are seldom titles.
        other = "mr"
    elif not (other := _OPPOSITE.get(lower, "")):
        return word
    return other.upper() if word.isupper() else other.capitalize() if word[0].isupper() else other


class SwappedNames(_TextStep):
    name = "swapped-names"
    title = "Swapped names and pronouns"
    explanation = (
        "Common first names and English words such as “he” and “sister” change gender, "
        "to show whether that alone changes the answer."
    )
    default = 1.0
    wording = "have any names and pronouns swapped"

    def rewrite(self, text: str, pick: int) -> str:
        return _WORD.sub(_opposite, text)
