"""Taking the date out of a review's title, when the cases of that date are replaced."""

import re

from workbench.domain.months import MONTHS

_MONTH = f"(?:{'|'.join(MONTHS)})"
_SEASON = r"(?:spring|summer|autumn|fall|winter)"
_PART = (
    r"(?:[QH][1-4]|[1-4][QH]|(?:first|second|third|fourth|[1-4](?:st|nd|rd|th)) (?:quarter|half)|week \d\d?)"
)
_YEAR, _DAY = r"(?:FY ?(?:\d\d){1,2}|(?:19|20)\d\d)(?:[-–/]\d\d(?:\d\d)?)?", r"\d\d?(?:st|nd|rd|th|er|\.)?"
_DATES = (
    r"(?:19|20)\d\d[年년](?: ?\d\d?[月월](?: ?\d\d?[日일])?)?",
    r"(?:19|20)\d\d(?:[-./ ]?\d\d){2}",
    r"\d\d?[-./]\d\d?[-./](?:\d\d){1,2}",
    r"\d\d?[-./](?:19|20)\d\d",
    rf"(?:{_DAY} )?(?:{_MONTH}\.?(?: {_DAY})?|{_SEASON}|{_PART})(?:,| of| de)?[-/ ]?(?:{_YEAR}|'\d\d)",
    rf"{_YEAR}(?:[-/ ]?(?:{_PART}|{_MONTH}))?",
    rf"{_DAY} {_MONTH}|{_MONTH}[- ]\d\d|{_PART}",
    # Alone, a short name or "may" is as likely to be an ordinary word.
    r"january|february|march|april|june|july|august|september|october|november|december|may(?=\W*$)",
)
_DATE = rf"(?:{'|'.join(_DATES)})"
_BEFORE = "for|of|in|from|as of|as at|on|vom|für|im|du|de|del"
_DATED = re.compile(
    rf"(?:\b(?:{_BEFORE}) )?(?<![\w.-]){_DATE}(?: ?(?:to|and|[-–]) ?{_DATE})?(?!\w)",
    re.I,
)


def undated(title: str) -> str:
    """“Loan review, Q3 2025” gives “Loan review”. Empty where it was only a date."""
    if not _DATED.search(title):
        return title
    left = re.sub(r"\(\s*\)|\[\s*\]", "", _DATED.sub("", title))
    left = re.sub(r"\s+([,:;])", r"\1", " ".join(left.split())).strip(" ,:;-–—/|")
    return left[:1].upper() + left[1:]
