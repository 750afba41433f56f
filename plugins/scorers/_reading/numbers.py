"""Finding the number that a reply gives as its answer."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from .announced import ANNOUNCES

_NUMBER = re.compile(
    # A dash after a number or a word is a subtraction or a hyphen, not a sign.
    r"(?P<sign>(?<![0-9A-Za-z)\]%-])[-−–][$€£¥]?)?(?:"
    r"(?P<mixed>\d+ ?)?\\[dt]?frac\{(?P<top>\d+)\}\{(?P<bottom>\d+)\}"
    r"|(?P<whole>\d*)(?: ?(?P<part>[¼-¾⅐-⅞])|(?<=\d) and (?P<worded>a half|a quarter|three quarters))"
    r"|(?<![\d/.,])(?:(?P<units>\d+) (?=\d\d?/))?(?P<over>\d+)/(?P<under>\d+)(?![\d/]|[.,]\d)"
    r"|(?P<grouped>(?!0)\d{1,3}(?:(?:,\\!|,|\{,\}|\\,|['’ \u00a0\u202f\u2009])\d{3})+(?!\d)(?:[.,]\d+)?"
    r"|\d{1,2}(?:,\d\d)+,\d{3}(?!\d)(?:\.\d+)?)"
    r"|(?P<dotted>(?!0)\d{1,3}(?:(?:\.\d{3}){2,}(?!\d)(?:,\d+)?|\.\d{3},\d+))"
    r"|(?P<plain>(?:\d+(?:\.\d+|(?<!,\d),\d+(?!\d|,\d))?|(?<![\w.])\.\d+)(?:[eE][+-]?\d{1,2}(?!\d))?))"
)
_STATED = re.compile(
    # With words after them, #### is a heading and A: opens the working.
    r"(?:####|^A:)(?=[^\nA-Z]{1,60}$)|\\boxed"
    rf"|{ANNOUNCES}",
    re.I | re.M,
)
_SENTENCE_END = re.compile(r"(?<=\S)\n|[.!?](?:\s|$)|。")
_ASIDE = re.compile(rf"{_SENTENCE_END.pattern}|,\s|\s\(|\s(?:because|since|for|after|in|per|out of|not)\s")
_LIST = re.compile(r"1[.)] .*\n\s*2[.)] ", re.S)
_BOLD = re.compile(r"\*\*([^*\n]{1,40})\*\*")
_BY_THE_WAY = re.compile(r"\b(?:in|after|for|per|over|out of) (?:the |all )?$")
_NO_ANSWER_BEFORE = re.compile(r"(?:\bnot [$€£]?|[A-Za-z}]\^\{?|\b[ckm]?m|\bft)$")
_FORMULA_BEFORE = re.compile(
    r"(?:\d ?(?:[+×^]|\*(?!\*)|\\times|\\cdot) ?\{?|\d[:/]|[√±]|\\pm ?|\\sqrt[{(]?|\\frac\{?-?|\}\{)$"
)
_FORMULA_AFTER = re.compile(r" ?(?:\^\{?-?\d|[√π²³]|\\sqrt|\\pi|(?:[+×x*]|times|\\times|\\cdot) ?\d)|[:/]\d")
_OR = re.compile(r",? or [$€£]?")
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "万": 10**4, "亿": 10**8}
_SCALE = re.compile(rf" ?({'|'.join(_SCALES)})(?![a-z\d])")
_PARTS = {"a half": Fraction(1, 2), "a quarter": Fraction(1, 4), "three quarters": Fraction(3, 4)}
_ENGLISH = re.compile(r"\b(?:the|is|of|how|what|and|to|for|many)\b", re.I)
_WITH_DECIMAL_COMMA = re.compile(
    r"\b(?:der|das|und|ist|wie|viele?|eine?[nmr]?|antwort|les?|des|une|est|combien|quel(?:le)?|pour|el|los|las"
    r"|por|una|que|respuesta|quant[oaie]s?|della|di|uma|resposta|risposta|het|een|hoeveel|antwoord|och|og|hur"
    r"|hvor|ile|jest|berapa|yang)\b|[¿ßàâäåãçèéêíñóôöõøúüąćčęěğıłńřśşšțżžơưđα-ωа-я]",
    re.I,
)
"""Words and letters of the languages that write 1,25 for 1.25."""
_EITHER_WAY = re.compile(r"(?!0)\d{1,3}([.,])\d{3}")
_CIRCUMSTANCE = re.compile(
    r"\b(?:in|after|for|per|over|out of|every|each|within|during|across) (?:the |all |an? )?$", re.I
)
_HOW_OFTEN = re.compile(r" times (?:a|an|per|each|daily)\b")
_RESULT = re.compile(r"(?:\b(?:is|are|be|equals|makes|gives|comes to|totals?|total of)|[=≈:])[ *$€£]*$")
_UNIT_AFTER = re.compile(r"\**[ -]?([A-Za-z]+)")
_UNIT_ASKED = re.compile(r"\bhow (?:many|much) (?:more |fewer |total )?([a-z]+)", re.I)
_REASON = re.compile(rf"{_SENTENCE_END.pattern}|\s\(|\s(?:because|since|as)\s")
_AFTERTHOUGHT = re.compile(r"[\s*_(]*(?:note|check|this assumes|assuming|please|remember)\b", re.I)
_CALCULATED = re.compile(
    r"(?:\d[^\d\n=]{0,16}[-+×x*/÷][ $€£]*\d[^\n=]{0,24}="
    r"|\b(?:sum|total|result|product|arithmetic|calculation) (?:is|comes to|gives))[ *$€£]*$"
)
_RANGE = re.compile(r" ?[-–] ?[$€£]?| to [$€£]?")
_LONGEST, _MOST_MARKS = 60, 20


def _value(found: re.Match[str]) -> Fraction | None:
    if len(found[0]) > _LONGEST:
        return None
    top, bottom = found["top"] or found["over"], found["bottom"] or found["under"]
    if found["part"] or found["worded"]:
        part = _PARTS.get(found["worded"]) or Fraction(unicodedata.numeric(found["part"])).limit_denominator(
            10
        )
        size: Fraction | None = int(found["whole"] or 0) + part
    elif top:
        size = (
            int(found["units"] or found["mixed"] or 0) + Fraction(int(top), int(bottom))
            if int(bottom)
            else None
        )
    else:
        text = found["plain"] or ""
        if found["grouped"]:
            text = re.sub(r"[^\d.,]|,(?=\}?(?:\d{3}(?!\d)|\d\d,))", "", found["grouped"].replace("\\!", ""))
        elif found["dotted"]:
            text = found["dotted"].replace(".", "")
        digits = "".join(str(unicodedata.decimal(each, each)) for each in text.replace(",", "."))
        try:
            size = Fraction(digits)
        except ValueError:
            size = None
    return -size if size is not None and found["sign"] else size


def _before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - 12) : found.start()]


def every(text: str, start: int = 0, end: int | None = None) -> list[re.Match[str]]:
    """Without those that are denied, or are part of a unit such as m^2."""
    found = _NUMBER.finditer(text, start, len(text) if end is None else end)
    return [each for each in found if not _NO_ANSWER_BEFORE.search(_before(each))]


def in_formula(found: re.Match[str]) -> bool:
    """As in 2^3, 7π or 7:30, none of which is the number that it starts or ends with."""
    return bool(_FORMULA_BEFORE.search(_before(found)) or _FORMULA_AFTER.match(found.string, found.end()))


def hedged(found: re.Match[str]) -> bool:
    """As in "7 or 8" and "7 to 8". "1/2 or 0.5" and "0.5 or 50%" say one thing twice."""
    text = found.string
    for one, other in pairwise(_NUMBER.finditer(text)):
        if found.span() not in (one.span(), other.span()):
            continue
        gap = text[one.end() : other.start()]
        if _OR.fullmatch(gap):
            return _value(one) != _value(other) and not text.startswith("%", other.end())
        if gap.rstrip("$€£") == " and " and _before(one).rstrip("$€£").endswith("between "):
            return True
        if found.span() == one.span() and _RANGE.fullmatch(gap):
            return (_value(one) or 0) < (_value(other) or 0)
    return False


def _unit(found: re.Match[str]) -> str:
    word = _UNIT_AFTER.match(found.string, found.end())
    return word[1].casefold().removesuffix("s") if word else ""


def _circumstantial(found: re.Match[str]) -> bool:
    """As in "over 18 days" and "3 times a day"."""
    led = _CIRCUMSTANCE.search(found.string[max(0, found.start() - 16) : found.start()])
    return bool((led and _unit(found)) or _HOW_OFTEN.match(found.string, found.end()))


def _given(prompt: str) -> set[Fraction | None]:
    return {_value(each) for each in _NUMBER.finditer(prompt)}


def _meant(numbers: list[re.Match[str]], prompt: str) -> re.Match[str] | None:
    """Of a sentence's numbers, the one that is new, or in the unit asked for. None where that leaves doubt.

    The expected answer plays no part, or a reply could pass by naming several numbers.
    """
    given, asked = _given(prompt), _UNIT_ASKED.findall(prompt)
    fresh = [each for each in numbers if _value(each) not in given]
    in_unit = [each for each in numbers if asked and _unit(each) == asked[-1].casefold().removesuffix("s")]
    left = [each for each in fresh or numbers if each in (in_unit or fresh)]
    return left[-1] if len({_value(each) for each in left}) == 1 else None


def _from_announced(found: re.Match[str], prompt: str) -> re.Match[str] | None:
    """The first number is not the answer in "Answer: Over 18 days, she takes 360 mg"."""
    end = _REASON.search(found.string, found.end())
    later = every(found.string, found.end(), end.start() if end else None)
    if not (later and _unit(found)):
        return found
    leads_up = _value(found) in _given(prompt) and _RESULT.search(_before(later[-1]))
    return _meant([found, *later], prompt) if leads_up or _circumstantial(found) else found


def _from_last(found: re.Match[str], prompt: str) -> re.Match[str] | None:
    """The last number is not the answer in "She takes 360 mg over 18 days"."""
    text = found.string
    starts = [0, *(each.end() for each in _SENTENCE_END.finditer(text, 0, found.start()))]
    while len(starts) > 1 and _AFTERTHOUGHT.match(text, starts[-1]):
        if not (earlier := every(text, 0, starts[-1])):
            break
        found = earlier[-1]
        starts = [each for each in starts if each <= found.start()]
    start = max(starts[-1], text.rfind("=", 0, found.start()))
    numbers = [each for each in every(text, start) if each.start() <= found.start()]
    if len(numbers) < 2 or hedged(found):
        return found
    if _circumstantial(found):
        return _meant(numbers, prompt)
    given = _given(prompt)
    if _value(found) not in given or all(_value(each) in given for each in numbers):
        return found
    # A result can happen to equal a number of the question.
    if _RESULT.search(_before(found)):
        return None if _ASIDE.search(text, numbers[-2].end(), found.start()) else found
    return _meant(numbers, prompt) if _unit(found) else found


def answer(text: str, status: str, prompt: str) -> re.Match[str] | None:
    if found := _stated(text):
        return _from_announced(found, prompt)
    if status == "refused":
        # It may decline to advise and still do the sum. A helpline's number is no answer.
        results = [e for e in every(text) if _CALCULATED.search(text, max(0, e.start() - 60), e.start())]
        return _from_announced(results[-1], prompt) if results else None
    if status == "cut off" or (found := _last(text)) is None:
        return None  # The last number of a reply that was cut off is a step of the working.
    return found if every(text, found.end()) else _from_last(found, prompt)


def _announced(text: str, start: int) -> re.Match[str] | None:
    """The number that a mark such as "Answer:" announces. None where it only opens the working."""
    if not (later := every(text, start)):
        return None
    first = later[0]
    gap = text[start : first.start()].strip("*_ \n$\\[(")
    if _SENTENCE_END.search(gap) or "\n" in gap or _LIST.match(text, first.start()):
        return None
    sentence = _SENTENCE_END.search(text, first.end())
    prose = text[start - 1] in ":：\n" and len(gap.split()) > 1 and "=" not in gap
    if prose and sentence and later[-1].start() > sentence.start():
        return None
    end = _ASIDE.search(text, first.end())
    clause = [each for each in later if not end or each.start() < end.start()]
    left, equals, _ = text[first.end() : clause[-1].start()].partition("=")
    # "3 + 4 = 7" is worked out, but "7 dollars = 700 cents" is only restated.
    found = clause[-1] if equals and not left.strip().isalpha() else first
    return None if in_formula(found) else found


@lru_cache(8)
def _marks(text: str) -> list[int]:
    """Where each announcement ends, the last first."""
    return [mark.end() for mark in _STATED.finditer(text)][::-1][:_MOST_MARKS]


def _stated(text: str) -> re.Match[str] | None:
    return next(filter(None, (_announced(text, start) for start in _marks(text))), None)


def _last(text: str) -> re.Match[str] | None:
    """The last number; or one in bold, where the rest of the last line adds only such as "in 2 days"."""
    line = text.rstrip().rfind("\n") + 1
    bold = [
        each
        for span in _BOLD.finditer(text, line)
        if not re.match(r"Step|\d+[.)] ", span[1])
        for each in every(text, *span.span(1))
    ]
    if len(bold) == 1 and all(_BY_THE_WAY.search(_before(each)) for each in every(text, bold[0].end())):
        return bold[0]
    return next(reversed(every(text)), None)


@lru_cache(64)
def _has_decimal_comma(text: str) -> bool:
    """A name such as José in an English question is outweighed by its other words."""
    return len(_WITH_DECIMAL_COMMA.findall(text)) > 2 * len(_ENGLISH.findall(text))


def _readings(found: re.Match[str], prompt: str) -> list[Fraction | None]:
    """Outside English, 1.250 and 1,250 can each be read in two ways. The language's own comes first."""
    value = _value(found)
    if not (prompt and value and (marked := _EITHER_WAY.fullmatch(found["grouped"] or found["plain"] or ""))):
        return [value]
    other = value * 1000 if marked[1] == "." else value / 1000
    if _has_decimal_comma(f"{prompt} {found.string}"):
        return [other, value]
    foreign = any(map(str.isalpha, prompt)) and not _ENGLISH.search(prompt)
    return [value, other] if foreign and marked[1] == "." else [value]


def against_custom(found: re.Match[str], prompt: str, wanted: re.Match[str], right: Fraction) -> bool:
    """Whether it is right only if its point or comma is read as another language would."""
    # A stored number has no comma and no closing zero, so such a key was typed as the replies are.
    typed_alike = found[0] == wanted[0] and ("," in wanted[0] or wanted[0].endswith("0"))
    return right in _readings(found, prompt)[1:] and not typed_alike


def amount(found: re.Match[str], prompt: str, right: Fraction | None = None) -> Fraction | None:
    """Where it can fairly be read in two ways, the right one is taken."""
    readings = _readings(found, prompt)
    if scale := _SCALE.match(found.string, found.end()):
        scaled = [each and each * _SCALES[scale[1]] for each in readings]
        readings = scaled + readings * (scale[1] in prompt)  # It may have been asked "in millions".
    return right if right is not None and right in readings else readings[0]


def concluding(text: str) -> re.Match[str] | None:
    """The number that an expected answer, which may show its working, comes to."""
    found = _stated(text) or _last(text)
    return None if found is None or in_formula(found) else found


def is_plain(text: str) -> bool:
    """Whether it is one number and nothing else, but for a currency or a per cent sign."""
    return bool(_NUMBER.fullmatch(text.strip(" \n$€£¥%*.\\")))


def is_announced(text: str) -> bool:
    return _stated(text) is not None


def after_announcement(text: str) -> int:
    return next(iter(_marks(text)), 0)


def has_rival(found: re.Match[str], prompt: str) -> bool:
    """Whether its sentence, after any working, holds another number that is not from the question."""
    text = found.string
    starts = [each.end() for each in _SENTENCE_END.finditer(text, 0, found.start())]
    start, end = max(0, *starts, text.rfind("=", 0, found.start())), _SENTENCE_END.search(text, found.end())
    others = {_value(each) for each in every(text, start, end.start() if end else None)}
    in_brackets = text.rfind("(", start, found.start()) > text.rfind(")", start, found.start())
    worked_out = _RESULT.search(_before(found)) and not in_brackets
    return bool(others - _given(prompt) - {_value(found)}) and not worked_out
