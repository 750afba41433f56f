"""Comparing the number or formula that a reply gives as its answer with the expected one."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from workbench.sdk import Conversation, Mark, Reply, ReplyScorer

from ._reading import maths, numbers, units
from ._reading.announced import HEDGES, Span, announced, boxes, own_part, second_thought, set_apart
from ._reading.number_words import IN_WORDS, from_words
from ._reading.plain_forms import led_up_to, left_standing, plainly_said, without_opening
from ._reading.qualified import qualified
from ._reading.words import accepted, other_symbol, sentence_of

_WORDED = re.compile(rf"[\s*]*({IN_WORDS})\**(?:[.!\n]|\s*$)", re.I)
_TYPESET = re.compile(r"\$\$?([^$\n]+)\$|\\[(\[](.+?)\\[)\]]", re.S)
_PERCENT = re.compile(r" ?(?:\\?%|per ?cent)")
_PERCENT_ASKED = re.compile(
    r"p(?:er|our|or) ?cent|pro[czs]ent|процент|yüzde|百分|パーセント|(?<![\d\\])(?<!\d )%", re.I
)
_SUM = re.compile(r"[\d\s+*×]+|.*\\(?:times|cdot) ?\d+")
_VAGUE = re.compile(r"\b(?:half|dozen|quarter|third|fifth|tenth|twice|none|nothing|no \w+s)\b", re.I)
_BREAKS_OFF = re.compile(r"(?: [=+*×]|\d ?[+*×] ?[\d.$]+|\d{60})\s*$")
_UNIT = re.compile(r"\s+[A-Za-z][A-Za-z ]*(?:\^\{?\d|[²³])?\W*$")
_NOTHING = re.compile(r"\b(?:free|no|none|nothing|complimentary)\b", re.I)
_AND_CENTS = re.compile(r"\d (?:dollars?|pounds?|euros?),? (?:and )?\d")
_TIMES = re.compile(
    r"(?:k|M|bn| dozen| hundred| lakhs?| crores?| squared| cubed)\b(?!/)|%?\+(?! ?[\w($])|-(?=\.?\s*$)"
)
_FACTOR = re.compile(r" ?(?:x|times)\b(?! (?:an?|per|each|daily)\b)")
_NUMBERED = re.compile(r"\b(?:which|what) (?:\w+ )?(?:clause|section|paragraph|version|release|code)\b", re.I)
_ALTERED = re.compile(
    r"(?:\b(?:negative|minus|twice|half of|is (?:over|under|\w+ than)) |(?<![-=\w/\]>])[<>≤≥] ?)\$?$"
)
_ENOUGH_DIGITS, _ADJACENT = 5, 24


def _formula(text: str, always: bool) -> Span | None:
    """Where its answer stands, if that is more than a plain number. `always` takes a plain one too."""
    if not (always or "boxed" in text or "!$" in text or maths.FORMULA.search(text)):
        return None
    span = announced(text)
    start, end = span or (0, len(text))
    typeset = list(_TYPESET.finditer(text, start, end))
    if typeset and not boxes(text):
        last = typeset[0] if span else typeset[-1]
        if not span and re.search(r"\d", text[last.end() :]):
            return None
        start, end = last.span(last.lastindex or 0)
    elif not span and re.search(r"[A-Za-z]{2,} [A-Za-z]{2,}|\n.*\w", text.strip()):
        return None
    if re.search(r"\d.*=", text[start:end]) and not (always and boxes(text)):
        start = text.rfind("=", start, end) + 1
    said = text[start:end]
    # Two prices in a sentence also stand between dollar signs.
    if always or boxes(text) or (typeset and re.search(r"[\\^!]", said)):
        return (start, end) if always or not numbers.is_plain(_UNIT.sub("", maths.tidied(said))) else None
    return (start, end) if maths.FORMULA.search(said) and not numbers.is_plain(_UNIT.sub("", said)) else None


def _is_percent(found: re.Match[str]) -> bool:
    return bool(_PERCENT.match(found.string, found.end()))


def _measure(found: re.Match[str]) -> units.Unit | None:
    """The currency or per cent that a number is in, where it says."""
    return unit if (unit := units.of(found)) and unit.dimension in ("money", "share") else None


def _in_its_unit(
    mark: Mark, found: re.Match[str], wanted: re.Match[str], asked: Conversation, prompt: str
) -> Mark | None:
    """Another mark, where its unit is not that of the expected answer or else of the question."""
    unit, own = units.of(found), units.of(wanted)
    # The last sum of a worked solution may be in any unit.
    due = {own} if own and len(wanted.string) < _ADJACENT else units.asked_for(asked.prompt)
    doubt = replace(mark, sure=False, reason=f"It gives {found[0]}, but in another unit.")
    if unit and due and unit not in due:
        said, right = (numbers.amount(each, asked.prompt) or Fraction() for each in (found, wanted))
        if not mark.value:
            converts = any(units.converts(said, unit, right, each) for each in due)
            return replace(doubt, value=True) if converts else None
        differ = right and all(units.surely_differ(found, unit, each) for each in due)
        alone = len(numbers.every(found.string)) == 1
        return replace(doubt, value=False, sure=True) if differ and alone else doubt
    if not mark.value:
        return None
    times = _TIMES.match(found.string, found.end()) or (due and _FACTOR.match(found.string, found.end()))
    if times and not re.search(
        rf"thousand|million|[\d ]{re.escape(times[0].strip())}(?!\w)", f"{prompt} {wanted.string}"
    ):
        return doubt
    return doubt if unit and not due and units.foreign_to(unit, prompt) else None


def _other_scale(
    found: re.Match[str], wanted: re.Match[str], said: Fraction, right: Fraction, question: str
) -> bool:
    """A bare 0.25 cannot be both 25% and 0.25%. It is in per cent only if the question says so."""
    if _is_percent(found) == _is_percent(wanted) or not right:
        return False
    same_digits = abs(said - right) < abs(right) / 2
    return not same_digits if _PERCENT_ASKED.search(question) else same_digits and abs(right) < 1


def _by_value(text: str, span: Span, wanted: str, prompt: str) -> Mark:
    said = text[span[0] : span[1]].strip()
    same = maths.same_value(said, wanted)
    if same is False and "%" in wanted and "%" not in said:
        same = maths.same_value(said, rf"\frac{{{maths.tidied(wanted)}}}{{100}}")
    if same is None:
        return Mark(False, said, span, False, "Its formula could not be compared with the expected one.")
    if same and said != wanted and (_SUM.fullmatch(said) or said in prompt) and not numbers.is_plain(said):
        return Mark(False, said, span, False, f"It gives {said}, which is equal but not worked out.")
    return Mark(same, said, span, reason=f"It gives {said}.")


def _rounded(said: Fraction, right: Fraction, spelt: str, expected: str) -> int:
    """How many digits agree, where one of the two is the other rounded; otherwise 0."""
    for short, long, text in ((said, right, spelt), (right, said, expected)):
        digits = re.search(r"(\d*)\.(\d+)", text)
        if digits and abs(short - long) < Fraction(1, 10 ** len(digits[2])) and long.denominator > 1:
            return len((digits[1] + digits[2]).lstrip("0"))
    return 0


def _compared(found: re.Match[str], said: Fraction, right: Fraction, wanted: re.Match[str]) -> Mark:
    shown = str(said) if said.denominator == 1 else f"{float(said):.12g}"
    mine, theirs = map(_is_percent, (found, wanted))
    as_share = said * Fraction(100) ** (theirs - mine)
    # Room for a float's last digits, but never for a cent of a large amount.
    room = (right.denominator > 1) * min(abs(right), Fraction(10**5)) / 10**9
    same = any(abs(each - right) <= room for each in (said, as_share))
    if not same and (digits := _rounded(said, right, found[0], wanted[0])):
        sure = digits >= _ENOUGH_DIGITS
        return Mark(digits > 2, shown, found.span(), sure, f"It gives {found[0]}, the same but for rounding.")
    return Mark(same, shown, found.span(), reason=f"It gives {found[0]}.")


@lru_cache(4096)
def _expected(expected: str) -> tuple[str, re.Match[str] | None, Fraction | None]:
    """Without its working; and where it is a plain number, that number's place and value."""
    key = expected[slice(*boxed[-1])] if (boxed := boxes(expected)) else expected.strip()
    formula = _formula(key, False) or (
        maths.is_formula(key) and "\n" not in key and not re.search("[A-Za-z]{2} ", key)
    )
    wanted = None if formula and not numbers.is_plain(key) else numbers.concluding(key)
    return key, wanted, numbers.amount(wanted, "") if wanted else None


def _read(reply: Reply, text: str, expected: str, asked: Conversation, prompt: str) -> Mark:
    key, wanted, right = _expected(expected)
    if len(boxed := boxes(text)) > 1 and boxed[-1][0] - boxed[-2][1] < _ADJACENT:
        one, other = (text[slice(*each)] for each in boxed[-2:])
        if one != other:
            return Mark(False, f"{one}, {other}", None, False, "It boxes more than one answer.")
    # An expected answer such as a time of day is matched by the same signs.
    ending = (
        key
        and right is None
        and re.search(rf"(?:^|is |[:=] |boxed{{)[\s*$]*{re.escape(key)}[\s.*$}}]*$", text)
    )
    if ending:
        return Mark(True, key, ending.span(), reason=f"It gives {key}.")
    # With nothing expected, a number is being read as a prediction.
    concluded = key and (reply.status == "complete" or boxes(text))
    if concluded and (span := _formula(text, right is None and ":" not in key)):
        return _by_value(text, span, wanted[0] + "%" * _is_percent(wanted) if wanted else key, prompt)
    worded = _WORDED.match(text, numbers.after_announcement(text))
    if worded and reply.status == "complete" and (worded.start() or not numbers.every(text)):
        number = from_words(worded[1])
        return Mark(number == right, str(number), worded.span(1), reason=f"It gives {worded[1]}.")

    def holds_it() -> bool:
        in_words = (from_words(each) for each in re.findall(IN_WORDS, text, re.I))
        return right in (
            *(numbers.amount(each, asked.prompt, right) for each in numbers.every(text)),
            *in_words,
        )

    found = numbers.answer(text, reply.status, prompt)
    # Where a price or a share is expected and one is given, days and the like are no rivals to it.
    measure = _measure(wanted) if wanted and reply.status == "complete" and numbers.is_plain(key) else None
    alike = [each for each in numbers.every(text) if _measure(each) == measure] if measure else []
    if alone := len(alike) == 1 and not numbers.is_announced(text) and "=" not in text:
        found = alike[0]
    if found and reply.status == "cut off" and reply.text[found.end() :] in ("", ".", ","):
        found = None  # These may be only the first digits.
    if _BREAKS_OFF.search(text[-80:]) and "=" in text and not numbers.is_announced(text):
        return Mark(False, None, reason="It breaks off in the middle of its working.")
    if found and numbers.hedged(found):
        # The answer may have come in an earlier sentence.
        earlier = numbers.every(text, 0, found.start() - len(sentence_of(found)[0]))
        given = right in (numbers.amount(each, asked.prompt, right) for each in earlier)
        sure = numbers.is_announced(text) or not given
        return Mark(False, None, None, sure, "It gives more than one number.")
    said = None if found is None or numbers.in_formula(found) else numbers.amount(found, asked.prompt, right)
    if found is None or said is None:
        vague = found or _VAGUE.search(text) or (right == 0 and _NOTHING.search(text))
        doubt = (reply.status == "complete" and bool(vague)) or (reply.status != "cut off" and holds_it())
        return Mark(False, None, None, not doubt, "No number could be read as its answer.")
    if right is None or wanted is None:
        shown = str(said) if said.denominator == 1 else f"{float(said):.12g}"
        return Mark(False, shown, found.span(), ":" in key and ":" in text, f"It gives {found[0]}.")
    mark = _compared(found, said, right, wanted)
    if doubted := _in_its_unit(mark, found, wanted, asked, prompt):
        return doubted
    if mark.value and found[0] != wanted[0] and _NUMBERED.search(asked.prompt):
        return replace(mark, sure=False, reason=f"It gives {found[0]}, which is written otherwise.")
    if mark.value and _other_scale(found, wanted, said, right, asked.prompt):
        reason = f"It gives {found[0]}, which may be a hundred times too much or too little."
        return replace(mark, sure=False, reason=reason)
    if numbers.against_custom(found, asked.prompt, wanted, right):
        reason = f"It gives {found[0]}, which in this language is usually another number."
        return replace(mark, sure=False, reason=reason)
    altered = _ALTERED.search(text, max(0, found.start() - 24), found.start())
    if altered and abs(said) == abs(right) and altered[0] + found[0] not in f"{prompt} {key}":
        return replace(mark, sure=False, reason=f"It gives {found[0]}, but may not mean it as its answer.")
    later = numbers.every(text, again) if (again := second_thought(text, found.end())) else []
    if later and (last := numbers.amount(later[-1], asked.prompt, right)) != said and right in (said, last):
        return replace(mark, sure=False, reason=f"It gives {found[0]}, but then seems to think again.")
    if not mark.value and (_AND_CENTS.search(text[-60:]) or (right == 0 and _NOTHING.search(text))):
        return replace(mark, sure=numbers.is_announced(text) and mark.sure)
    if numbers.is_announced(text) or not mark.sure:
        return mark
    if mark.value and "=" not in sentence_of(found)[0] and qualified(found, prompt):
        return replace(mark, sure=False, reason=f"It gives {found[0]}, but may not mean it as its answer.")
    if mark.value and (
        (not alone and numbers.has_rival(found, prompt)) or HEDGES.search(text, max(0, found.start() - 60))
    ):
        return replace(mark, sure=False, reason=f"It gives {found[0]}, but not as its only answer.")
    if not mark.value and holds_it():
        return replace(mark, sure=False, reason=f"It ends on {found[0]}, but also names the expected number.")
    return mark


def mark_number(reply: Reply, expected: str, asked: Conversation) -> Mark:
    prompt = "\n".join((*asked.documents, asked.prompt))
    text = without_opening(set_apart(own_part(reply.text, prompt)), expected)
    mark = _read(reply, text, expected, asked, prompt)
    if not (mark.value and mark.sure and mark.span):
        return mark
    key, _, right = _expected(expected)
    later = numbers.every(text, mark.span[1])
    repeats = [each.span() for each in later if numbers.amount(each, asked.prompt, right) == right]
    unit = units.AFTER_NUMBER.match(text, mark.span[1])
    own = f"{unit[0] if unit else ''} {key if len(key) < _ADJACENT else ''}"
    plain = plainly_said(text, mark.span, asked, own) and led_up_to(text, mark.span, asked)
    if plain and left_standing(text, mark.span, asked, repeats, own):
        return mark
    return replace(mark, sure=False, reason=f"{str(mark.reason).rstrip('.')}, but not plainly as its answer.")


class Number(ReplyScorer):
    name = "number"
    title = "The same number"
    explanation = "The number or formula that the reply announces or concludes with equals the expected one."
    tasks = ("number-answer",)

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        marks = [mark_number(reply, each, asked) for each in accepted(expected)]
        if all(other_symbol(reply.text, each) for each in accepted(expected)):
            marks = [replace(each, value=False, reason="It is in another unit.") for each in marks]
        return max(marks, key=lambda each: (each.value, each.sure == each.value))
