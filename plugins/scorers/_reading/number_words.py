"""Whole numbers in English words."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())} | {
    w: 20 + 10 * n for n, w in enumerate(_TENS.split())
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_WORD = rf"(?:{'|'.join((*_VALUES, 'hundred', *_SCALES))})\b"
IN_WORDS = rf"\b(?:{'|'.join(_VALUES)})\b(?:(?:[ -]|(?<=[dn]) and ){_WORD})*"


def from_words(text: str) -> int:
    total = part = 0
    for word in re.findall(_WORD, text.casefold()):
        if word in _SCALES:
            total, part = total + part * _SCALES[word], 0
        else:
            part = part * 100 if word == "hundred" else part + _VALUES[word]
    return total + part
