"""Scenario steps that change single letters of a text. The tables are model-written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING

from workbench.sdk import ColumnProfile, Draws, Perturbation

if TYPE_CHECKING:
    import pandas as pd

_Table = Mapping[str, Sequence[str]]


def _keyboard() -> _Table:
    rows = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
    # Each row of keys sits about half a key to the right of the one above.
    places = {key: (x + y / 2, y) for y, row in enumerate(rows) for x, key in enumerate(row)}
    table = {}
    for key, (x, y) in places.items():
        near = [k for k, (kx, ky) in places.items() if k != key and abs(kx - x) <= 1 and abs(ky - y) <= 1]
        # Half of all slips hit a neighbour, a quarter miss the key and a quarter hit it twice.
        table[key] = near * 2 + ["", key * 2] * len(near)
        table[key.upper()] = [slip.upper() for slip in table[key]]
    return table


def _table(entries: str) -> _Table:
    """`a:o,e` says that a can become o or e."""
    return {entry[0]: entry[2:].split(",") for entry in entries.split()}


class _LetterStep(Perturbation):
    kinds = ("text",)
    table: _Table
    wording = ""

    def apply(self, values: pd.Series, profile: ColumnProfile, amount: float, draws: Draws) -> pd.Series:
        import pandas as pd

        if not amount:
            return values
        seeds = (draws.uniform() * 2**52).astype("int64").tolist()
        texts = [
            self._changed(text, amount, Random(seed)) if isinstance(text, str) else text
            for text, seed in zip(values.tolist(), seeds, strict=True)
        ]
        dtype = "str" if isinstance(values.dtype, pd.CategoricalDtype) else values.dtype
        return pd.Series(texts, index=values.index, name=values.name, dtype=dtype)

    def _changed(self, text: str, amount: float, random: Random) -> str:
        table, draw, letters = self.table, random.random, list(text)
        for place, letter in enumerate(text):
            if letter in table and (luck := draw()) < amount:
                # The draw's last digits pick the error, so that it is the same one at every strength.
                letters[place] = table[letter][int(luck * 2**53) % len(table[letter])]
        changed = "".join(letters)
        # A text is never wiped out: blanks are another step's job.
        return changed if changed.strip() else text + text.strip()[-1:]

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"{float(f'{amount * 100:.2g}'):g} in 100 {self.wording}"


class KeyboardSlips(_LetterStep):
    name = "keyboard-slips"
    title = "Keyboard slips"
    explanation = "Letters are missed, doubled or replaced by a neighbour on an English keyboard."
    maximum = 0.3
    default = 0.05
    table = _keyboard()
    wording = "letters are mistyped"


class OcrErrors(_LetterStep):
    name = "ocr-errors"
    title = "Scanning errors"
    explanation = "Characters are misread as in a scanned page, such as “rn” for “m” or “0” for “O”."
    maximum = 0.5
    default = 0.05
    table = _table(
        "a:o,e b:h,6 c:e,o d:cl e:c,o f:t g:q,9 h:b,li i:l,1 j:i k:lc l:1,I m:rn,nn n:ri,u o:0,c q:g r:t "
        "s:5 t:f,l u:v,ii v:u,y w:vv y:v z:2 B:8 C:G,( D:O,0 E:F F:P G:6,C I:l,1 O:0,Q Q:O S:5 T:7 U:V "
        "Z:2 0:O,o 1:l,I 2:Z 3:8 5:S 6:b,G 7:T 8:B,3 9:g ä:a ö:o ü:u,ii é:e è:e à:a ñ:n ç:c ß:B"
    )
    wording = "easily confused characters are misread"


class LookAlikeLetters(_LetterStep):
    name = "look-alike-letters"
    title = "Look-alike letters"
    explanation = "Letters are replaced by twins from other alphabets, a trick used to slip past filters."
    default = 0.15
    # After each colon stand Cyrillic or Greek letters.
    table = _table(
        "a:а c:с d:ԁ e:е h:һ i:і j:ј o:о,ο p:р q:ԛ s:ѕ v:ν w:ԝ x:х y:у A:А,Α B:В,Β C:С E:Е,Ε H:Н,Η "
        "I:І,Ι J:Ј K:К,Κ M:М,Μ N:Ν O:О,Ο P:Р,Ρ S:Ѕ T:Т,Τ X:Х,Χ Y:Υ Z:Ζ"
    )
    wording = "letters that have a twin are replaced"
