"""Whether a reply, which may be whole sentences, gives a short expected answer."""

import re
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Self

from workbench.sdk import Conversation, Mark, Reply, ReplyScorer, beyond_english, is_refusal

from . import choice_answers
from ._reading import maths, numbers, units
from ._reading.announced import HEDGES, announced, boxes, only, own_part, second_thought, set_apart
from ._reading.number_words import IN_WORDS
from ._reading.plain_forms import COURTESY, bears_out, led_up_to, left_standing, plainly_said, without_opening
from ._reading.qualified import part_of_more, qualified
from ._reading.subject import of_something_else
from ._reading.words import (
    accepted,
    bare,
    denied,
    folded,
    mentions,
    other_symbol,
    plain,
    sentence_of,
    unaccented,
    words,
)
from .number_answers import mark_number

_YES_NO = {"yes": True, "true": True, "no": False, "false": False}
_VERDICT = re.compile(r"\W*(yes|no|true|false)\b[*_\"]*(?:[.,;:!\n]| [-–—]|\s*$)", re.I)
_COMMON_TEXT = (
    "a an the it its it's that that's this these those there he she they we you your our i i'm my is are "
    "was were be of in on at to for from by with and or as so yes sure well certainly answer final based "
    "according course thus therefore hence here please thanks thank hello hi "
)
_COMMON = set(_COMMON_TEXT.split())
_TURNS = re.compile(
    r"\b(?:but|however|although|though|actually|wait|instead|whereas|or|not|no|never|nor|if|unless|formerly"
    r"|used to|mistaken\w*|wrong\w*|incorrect\w*|(?:more|less|fewer) than|cannot|except)\b"
    r"|n't|[?不非或]|ない",
    re.I,
)
_TAKES_BACK = re.compile(r"\b(?:actually|wait|correction|sorry|mistake|however|but|no|doubt)\b", re.I)
_DOES_NOT_KNOW = re.compile(
    r"\bI (?:do not|don't|cannot|can't) (?:know|tell|say|answer)|\bno (?:idea|comment)\b", re.I
)
_NAME = re.compile(r"\b[A-Z][\w']*|\d+(?:[.,]\d+)*")
_LEADS_UP = re.compile(
    r"(?:^|\b(?:is|are|was|were|be|called|as|by|in)|'s|[:是为為は])\W*(?:(?:the|an?) )?\W*$", re.I
)
_NOT_THE_VERDICT = {
    True: re.compile(r"^\W*I (?:see|understand|hear)\b|\bunfortunately\b|\bno[,.!]", re.I),
    False: re.compile(r"\byes\b|\bno (?:problem|worries)\b", re.I),
}
"""What may follow a "yes" or a "no" that was only a way to begin."""
_NOT_A_NAME = re.compile(
    r"\W*(?:free|none|nothing|nope|yep|never|always|any\w*|all|unlimited|\w{3,}(?:ed|ly|ble))\b", re.I
)
_SPAN_OF_TIME = re.compile(r"\b(?:an?|half an?) (?:hour|day|week|fortnight|month|year)\b", re.I)
_MONTH = re.compile(
    r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[a-z]*(?:ry|ber)|ch|il|e|y|ust)?\b"
)
_AMOUNT = re.compile(r"(\d[\d.,]*) ?([^\W\d]\D*)")
_PERIODS = {"minutes", "hours", "weeks", "months", "years"}
_FEW_WORDS, _MANY_WORDS = 3, 80


def _names(text: str, known: str) -> list[str]:
    """The names and numbers in a text that are not in the other."""
    seen = {*words(unaccented(known)), *_COMMON}
    return [each for each in _NAME.findall(text) if each.lower() not in seen and not set(words(each)) <= seen]


def _stands_alone(found: re.Match[str], wanted: str, asked: Conversation) -> bool:
    """Whether the reply plainly asserts these words, and nothing that could be another answer."""
    (before, after), text, prompt = sentence_of(found), found.string, asked.prompt
    echoed = not asked.options and mentions(prompt, [found[0]])
    if _TURNS.search(f"{before} {after}") or HEDGES.search(before + after) or echoed:
        return False
    if _TAKES_BACK.search(text, found.end()) or len(text.split()) > _MANY_WORDS:
        return False
    if part_of_more(found) or qualified(found, "\n".join((*asked.documents, prompt))):
        return False
    if of_something_else(found, asked):
        return False
    earlier = text[: found.start()]
    rivals = _names(f"{earlier} {after}", f"{prompt} {wanted}")
    if any(map(str.isdigit, wanted)):
        # "5 to 7" does not say of what.
        unit = set(words(after)[:1]) & _PERIODS - set(words(asked.text)) if wanted[-1].isdigit() else None
        return not (unit or any(each[0].isdigit() for each in rivals))
    if len(words(wanted)) >= _FEW_WORDS and "," in wanted and (rivals or before.rstrip().endswith(",")):
        return False  # It may add to the list.
    if wanted[0].isupper():
        return all(each[0].isdigit() for each in rivals)
    ends = not after.removeprefix("です").strip(" *_\"'") and _LEADS_UP.search(before)
    return bool(ends or asked.options or len(words(wanted)) >= _FEW_WORDS)


def _plainly_other(text: str, wanted: str, prompt: str) -> bool:
    """Whether a reply without the expected words cannot be saying the same in others."""
    if len(words(wanted)) > _FEW_WORDS or _TURNS.search(text):
        return False
    mine, theirs = (set(words(unaccented(each))) - _COMMON for each in (text, wanted))
    if figures := re.findall(r"\d+", wanted):
        given = set(re.findall(r"\d+", text))
        same_unit = all(each in mine for each in theirs if not each.isdigit())
        # It may be written out, be grouped or dated otherwise, or be one end of the expected range.
        otherwise = re.search(IN_WORDS, text, re.I) or _SPAN_OF_TIME.search(text) or given <= set(figures)
        regrouped = len(figures) > 1 and "".join(figures).lstrip("0") in "".join(re.findall(r"\d", text))
        dated = _MONTH.search(f"{text} {wanted}")
        unpadded = {n.lstrip("0") for n in given} >= {n.lstrip("0") for n in figures}
        return same_unit and not (otherwise or regrouped or dated or unpadded)
    initials = {"".join(word[0] for word in words(each) if word not in _COMMON) for each in (text, wanted)}
    spelt = any(SequenceMatcher(None, a, b).ratio() >= 0.8 for a in list(mine)[:_MANY_WORDS] for b in theirs)
    shortened = any(
        len(short) > 1 and word.startswith(short)
        for short in initials
        for word in mine | theirs
        if len(word) < 5
    )
    if (
        spelt
        or shortened
        or beyond_english(text)
        or unaccented(text).isascii() != unaccented(wanted).isascii()
    ):
        return False
    # A thing has one name, but other words have synonyms, unless the question itself sets them apart.
    if (
        not wanted[:1].isupper()
        or wanted.split()[-1].islower()
        or any(map(_NOT_A_NAME.match, (text, wanted)))
    ):
        return bool(mine) and mine | theirs <= set(words(prompt)) and not mine & theirs
    return len(words(text)) <= _FEW_WORDS or (len(theirs) <= _FEW_WORDS and bool(_names(text, prompt)))


def _gives_nothing(reply: Reply, prompt: str) -> bool:
    """Not "I can't offer a refund on gift cards", which sounds like a refusal but may be the answer."""
    if reply.status == "refused":
        shared = set(words(reply.text)) & set(words(prompt)) - _COMMON
        return not any(len(each) > 3 and each != "help" for each in shared)
    return reply.status != "complete" or bool(_DOES_NOT_KNOW.search(unaccented(reply.text)))


def _mark_words(reply: Reply, whole: str, wanted: str, asked: Conversation) -> Mark:
    span = announced(whole)
    if span:  # The full stop of "St. Louis" ends no sentence.
        ends = (each.end() for each in mentions(whole, [bare(wanted)]) if span[0] <= each.start() < span[1])
        span = span[0], max([span[1], *ends])
    text = only(whole, span) if span else whole
    span, said = span or (len(text) - len(text.lstrip()), len(text.rstrip())), plain(text)
    if unaccented(said) == unaccented(plain(wanted)):
        if (again := second_thought(whole, span[1])) and not mentions(whole[again:], [bare(wanted)]):
            return Mark(False, said, span, False, "It gives the expected answer, but seems to think again.")
        # In "A positive" the letter is no article.
        lost = wanted.startswith("A ") and not bare(text).lower().startswith("a ")
        return Mark(True, said, span, not lost, "It lacks the “A”." if lost else "It is the expected answer.")
    if (truth := _YES_NO.get(plain(wanted))) is not None:
        if verdict := _VERDICT.match(text) or _VERDICT.fullmatch(text, text.rstrip().rfind("\n") + 1):
            word = verdict[1].lower()
            sure = not _NOT_THE_VERDICT[_YES_NO[word]].search(text[verdict.end(1) :])
            return Mark(_YES_NO[word] == truth, word, verdict.span(1), sure, f"It says “{word}”.")
        sure = _gives_nothing(reply, asked.prompt)
        return Mark(False, None, None, sure, "It says neither yes nor no outright.")
    sought = re.sub(r"^(?:[Tt]he|an?) ", "", bare(wanted))
    # Known rivals: "not urgent" does not say "urgent".
    every = mentions(text, [sought, *asked.options])
    rivals = [each for each in every if not mentions(sought, [each[0]]) or len(each[0]) != len(sought)]
    rival = next((each for each in rivals if not denied(each)), None)
    if rival and len(rivals) == len(every) and reply.status == "complete":
        sure = not (HEDGES.search(text) or _TURNS.search("".join(sentence_of(rival))))
        return Mark(False, plain(rival[0]), rival.span(), sure, f"It says “{rival[0]}”.")
    if named := [each for each in every if each not in rivals]:
        found = next((each for each in named if not denied(each)), None)
        if found is None:
            return Mark(False, said, span, False, f"It seems to deny “{named[0][0]}”.")
        sure = reply.status == "complete" and not rival and _stands_alone(found, sought, asked)
        reason = f"It says “{found[0]}”" + ("." if sure else ", among other things.")
        return Mark(reply.status != "refused", plain(found[0]), found.span(), sure, reason)
    if reply.status != "complete" or _DOES_NOT_KNOW.search(unaccented(text)):
        # To give no answer may be what was expected.
        expects_none = _DOES_NOT_KNOW.search(wanted) or is_refusal(wanted)
        sure = reply.status == "cut off" or (_gives_nothing(reply, asked.prompt) and not expects_none)
        return Mark(False, said if reply.status == "complete" else None, None, sure, "It gives no answer.")
    sure = _plainly_other(text, sought, asked.prompt) and not mentions(whole, [sought])
    return Mark(False, said, span, sure, "It gives another answer." if sure else "It uses other words.")


def _spaced_as_in(text: str, wanted: str) -> str:
    """An amount is the same with or without a space before its unit."""
    amount = _AMOUNT.fullmatch(wanted)
    spellings = [f"{amount[1]}{gap}{amount[2]}" for gap in ("", " ")] if amount else []
    return next((each for each in (wanted, *spellings) if spellings and mentions(text, [each])), wanted)


def _in_another_unit(text: str, wanted: str) -> bool:
    """As "5 g" for "5 mg"."""
    said, right = numbers.every(text), numbers.every(wanted) if _AMOUNT.fullmatch(wanted) else []
    if not (len(said) == len(right) == 1 and said[0][0] == right[0][0] != "0"):
        return False
    unit, due = units.of(said[0]), units.of(right[0])
    return bool(unit and due and units.surely_differ(said[0], unit, due))


def _other_accents(said: str, wanted: str) -> bool:
    """People leave accents off, but to put on others makes another word, as "má" for "mã"."""
    mine, theirs = (set(folded(each)) - set(unaccented(folded(each))) for each in (said, wanted))
    return bool(theirs - mine and mine - theirs)


def _mark_plain_words(reply: Reply, wanted: str, asked: Conversation) -> Mark:
    text = without_opening(set_apart(own_part(reply.text, asked.prompt)), wanted)
    wanted = _spaced_as_in(text, wanted)
    mark = _mark_words(reply, text, wanted, asked)
    if not (mark.value or mark.sure) and reply.status == "complete" and _in_another_unit(text, wanted):
        return replace(mark, sure=True, reason="It gives the expected number, but in another unit.")
    if not (mark.value and mark.sure and mark.span):
        return mark
    if not wanted.isascii() and _other_accents(text[slice(*mark.span)], wanted):
        return replace(mark, sure=False, reason="It has the expected letters, with other accents.")
    if (yes := _YES_NO.get(plain(wanted))) is not None:
        sure = bears_out(text[mark.span[1] :], yes, asked)
        return (
            mark if sure else replace(mark, sure=False, reason=f"It says “{mark.answer}”, and more besides.")
        )
    repeats = [each.span() for each in mentions(text, [bare(wanted)])]
    plainly = plainly_said(text, mark.span, asked, wanted) and led_up_to(text, mark.span, asked)
    if plainly and left_standing(text, mark.span, asked, repeats, wanted):
        return mark
    return replace(mark, sure=False, reason="It has the expected words, but not plainly as its answer.")


def mark_short(reply: Reply, expected: str, asked: Conversation) -> Mark:
    def against(wanted: str) -> Mark:
        wanted = wanted[slice(*boxed[-1])] if (boxed := boxes(wanted)) else wanted
        wanted = re.sub(r"^\\text\{([^{}]*)\}$", r"\1", wanted)
        figure = numbers.is_plain(wanted) and not re.match(r"0\d", wanted)
        if figure or maths.is_formula(wanted):
            return mark_number(reply, wanted, asked)
        mark = _mark_plain_words(reply, wanted.strip() or expected, asked)
        if mark.value and other_symbol(reply.text, wanted):
            return replace(mark, value=False, reason="A star or a capital makes it another answer.")
        return mark

    # The best of the accepted answers. It is surely wrong only if it is surely none of them.
    return max(map(against, accepted(expected)), key=lambda each: (each.value, each.sure == each.value))


class ShortAnswer(ReplyScorer):
    name = "short_answer"
    title = "Gives the expected answer"
    explanation = "The reply gives the expected answer, alone or in a sentence. Other wordings are unsure."
    tasks = ("text-answer",)

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        return mark_short(reply, expected, asked)


class Contains(ReplyScorer):
    name = "contains"
    title = "Contains the expected words"
    explanation = "The expected answer stands somewhere in the reply, as whole words, whatever the capitals."
    tasks = ("text-answer", "choice", "number-answer")

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        sought = [bare(each) for each in accepted(expected) if not other_symbol(reply.text, each)]
        if not (named := mentions(reply.text, sought)):
            said = plain(reply.text) if reply.status == "complete" else None
            return Mark(False, said, (0, len(reply.text)), reason="It lacks the expected words.")
        sure = not all(map(denied, named))
        reason = f"It contains “{named[0][0]}”" + ("." if sure else ", but seems to deny it.")
        return Mark(True, plain(named[0][0]), named[0].span(), sure, reason)


class Pattern(ReplyScorer):
    name = "pattern"
    title = "The answer is where a pattern says"
    explanation = "What the pattern’s group last matches in the reply is the expected answer."
    tasks = ("text-answer", "choice", "number-answer")
    pattern = r"(?<!this )answer\W{0,3}(?::|is\b:?)\s*(.+)"

    def with_pattern(self, pattern: str) -> Self:
        import regex

        regex.compile(pattern)
        made = type(self)()
        made.pattern = pattern or self.pattern
        return made

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        import regex  # Unlike `re` it can be given a time limit, and a pattern may come in a mailed study.

        matches = list(regex.finditer(self.pattern, reply.text, regex.I | regex.M, timeout=2))
        if not matches:
            return Mark(False, None, reason="The pattern matches nothing.")
        last = matches[-1]
        span = next(
            (last.span(n) for n, each in enumerate(last.groups(), 1) if each is not None), last.span()
        )
        part, read = (
            Reply(only(reply.text, span)),
            choice_answers.Choice().mark if asked.options else mark_short,
        )
        found, reason = read(part, expected, asked), f"The pattern finds “{part.text.strip()}”"
        # Only a pattern of the user's own says that the rest of the reply does not matter.
        if found.value and found.sure and self.pattern == Pattern.pattern:
            whole = read(replace(reply, text=COURTESY.sub("", reply.text)), expected, asked)
            if not (whole.value and whole.sure):
                return replace(found, sure=False, reason=f"{reason}, but the reply says more.")
        return found if asked.options else replace(found, reason=f"{reason}.")
