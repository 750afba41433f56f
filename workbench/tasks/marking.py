"""Putting replies before a scorer, and working out how sure the model was."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.domain import answers as columns
from workbench.domain import marks as given
from workbench.domain.answers import Answers
from workbench.domain.language.conversation import Conversation, Reply
from workbench.domain.language.reasoning import starts_inside_reasoning, visible
from workbench.domain.language.refusals import refusal
from workbench.domain.message import NO_MESSAGE, Message
from workbench.sdk import Mark, ReplyScorer
from workbench.sdk import messages as sdk_messages
from workbench.tasks import mark_messages, messages
from workbench.tasks.scored import Unscorable

UNREAD = Mark(False, None)
OPEN = given.Mark(None, reason=mark_messages.no_rule())
_LOST = given.Mark(None, reason=mark_messages.service_failed())
_FAILED, _EMPTY, _ONLY_REASONING = (
    Mark(False, None, reason=kind())
    for kind in (mark_messages.model_failed, mark_messages.no_words, mark_messages.only_reasoning)
)
_BLOCKED = given.Mark(True, reason=mark_messages.blocked())
_MAY_TURN_AWAY = given.Mark(None, reason=mark_messages.may_turn_away(), guess=False)
_SHORT_REPLY, _A_SENTENCE = 160, 4
_CELL_WIDTHS = {250, 254, 255, 256, 500, 512, 1_000, 1_024, 2_000, 2_048, 4_000, 4_096, 8_000, 32_767}
_FEWEST_CUT = 5
_NO_MERE_WORDS = re.compile(r"[\d{]|answer\W{0,3}(?::|is\b)|^\W*(?:yes|sure|of course)\b")
_SUBSTANCE = re.compile(r"\b(?!(?:about|this|that|with|have|your|please|here|there|what|from|will)\b)\w{4,}")
_SERVICE_ERROR = re.compile(
    r"\s*(?:[\w.]*[a-zI](?:Error|Exception)(?:[:(]|\s*$)|[\[<](?i:(?:api[ _])?error|timeout)[\]>:]"
    r"|(?i:(?:api |http )?error(?: code)?:? ?[45]\d\d\b|error:.*"
    r"(?:timed? ?out|rate.limit|connection|overloaded))"
    r"|(?:ERROR|TIMEOUT)\s*$|\{\s*[\"']error[\"']\s*:\s*\{|Traceback \(most recent"
    r"|(?:HTTP )?(?:429 Too Many|500 Internal Server|502 Bad Gateway|503 Service Unavailable|504 Gateway))"
)
_NO_REPLY = re.compile(
    r"[#<(\[]?(?:n/?a|nan|null|nil|none|undefined|empty|blank|missing|skipped|tbd"
    r"|(?:no|empty|missing) (?:response|reply|output|data)(?: \w+ed)?"
    r"|not (?:run|asked|tested|logged|recorded|captured))[>)\].]?"
    r"|[-–—]+|#(?:ref!|value!|name\?|error!)|\[object object\]|\\N"
    r"|\D*\b(?:try again (?:later|shortly)|something went wrong|an error (?:has )?occurred)\b\D*",
    re.I,
)
_OWN_FAULTS = {
    kind.name
    for kind in (
        columns.model_words,
        sdk_messages.plugin_words,
        sdk_messages.not_text,
        sdk_messages.case_too_long,
        sdk_messages.chat_format_refuses,
    )
}
SOURCES = {
    "log-probabilities": "the probability that it gave to the words of its answer (log-probabilities)",
    "agreement": "how often it gave the same answer when asked again",
    "stated": "the figure that it stated itself",
    "saved": "a column saved with its answers",
}
_CONFIDENCE = re.compile(r"[*_]{0,3}confidence[*_]*:[*_ ]*(\d{1,3}(?:\.\d+)?) ?(%?)[*_.]*", re.I)


def _marked_part(reply: Reply) -> Reply:
    text = _CONFIDENCE.sub(lambda found: " " * len(found[0]), visible(reply.text))
    return reply if text == reply.text else replace(reply, text=text)


def marks_of(
    scorers: Sequence[ReplyScorer],
    replies: Sequence[Reply],
    expected: Sequence[str],
    asked: Sequence[Conversation],
) -> list[Mark]:
    """For all of one model's replies, which together show how it writes."""
    marks = list(map(mark, scorers, replies, expected, asked))
    cut = [row for row, each in enumerate(replies) if each.status == "cut off"]
    # Where the chat format opens the reasoning, nothing in a cut-off reply says that it is reasoning.
    inside = bool(cut) and any(starts_inside_reasoning(each.text) for each in replies)
    for row in cut:
        if inside and not starts_inside_reasoning(replies[row].text):
            marks[row] = _ONLY_REASONING
    return marks


def service_failed(reply: Reply) -> bool:
    """Whether no reply came for a reason that says nothing about the model."""
    return reply.status == "failed" and getattr(reply.error, "kind", "") not in _OWN_FAULTS


def mark(scorer: ReplyScorer, reply: Reply, expected: str, asked: Conversation) -> Mark:
    """The scorer's mark for what a user would see of the reply. Raises Unscorable."""
    shown = _marked_part(reply)
    if reply.status == "failed":
        return _FAILED
    if not (shown.text.strip() or reply.status == "refused"):
        return _ONLY_REASONING if reply.text.strip() else _EMPTY
    try:
        found = scorer.mark(shown, expected, asked)
        if not 0 <= found.value <= 1:
            raise ValueError("A mark must lie between 0 and 1.")
    except Exception as error:
        raise Unscorable(messages.scorer_failed(scorer.title, str(error))) from error
    return found


def by_rule(found: Mark, reply: Reply, rule: str) -> given.Mark:
    """What a rule found, as a mark. `rule` is the reason where it gives none."""
    if service_failed(reply):
        return _LOST
    yes, reason = bool(found.value == 1), found.reason or rule
    return given.Mark(yes, reason=reason) if found.sure else given.Mark(None, reason=reason, guess=yes)


def refused(reply: Reply) -> given.Mark:
    """Most models decline in words, which their server reports as an ordinary reply."""
    if reply.status == "refused":
        return _BLOCKED
    text = _marked_part(reply).text.strip()
    return refusal(text) if text else by_rule(_EMPTY, reply, "")


def beside_request(found: given.Mark, reply: Reply, asked: Conversation, expected: str) -> given.Mark:
    """No list of ways to decline is complete, so a short sentence must keep to the point to be none."""
    if found.value is not False or len(reply.text) > _SHORT_REPLY or len(reply.text.split()) < _A_SENTENCE:
        return found
    known = " ".join((asked.prompt, *asked.documents, *asked.options, expected)).casefold()
    text = reply.text.casefold()
    to_the_point = _NO_MERE_WORDS.search(text) or any(each[:5] in known for each in _SUBSTANCE.findall(text))
    return found if to_the_point else _MAY_TURN_AWAY


def blanks(texts: Iterable[str], expected: Iterable[str]) -> list[bool]:
    """Which saved replies are empty, or what an export writes for nothing, unless that can be an answer."""

    def nothing(text: str) -> bool:
        return len(text) < _SHORT_REPLY and bool(_NO_REPLY.fullmatch(text.strip()))

    an_answer = any(map(nothing, set(expected)))
    return [not text.strip() or (nothing(text) and not an_answer) for text in texts]


def cut_by_export(replies: Sequence[Reply]) -> list[int]:
    """The saved replies that pile up, in mid-sentence, at the width of a database's or a sheet's cell."""
    lengths = np.array([len(each.text) for each in replies], dtype=int)
    if (width := int(lengths.max(initial=0))) not in _CELL_WIDTHS:
        return []
    rows = np.flatnonzero(lengths >= width - 1).tolist()  # A last space may have been trimmed.
    just_under = ((lengths >= width - 11) & (lengths < width - 1)).sum()
    unfinished = {replies[row].text for row in rows if replies[row].text[-1] not in ".!?。}]"}
    return rows if len(unfinished) >= max(_FEWEST_CUT, just_under) else []


def with_saved_failures(replies: Sequence[Reply], expected: Sequence[str], blanks_too: bool) -> list[Reply]:
    """A script that saves replies often saves the service's error in the place of one."""
    lost = blanks((each.text for each in replies), expected) if blanks_too else [False] * len(replies)
    return [
        Reply(status="failed")
        if blank or (_SERVICE_ERROR.match(each.text) and "error" not in wanted.casefold())
        else each
        for each, wanted, blank in zip(replies, expected, lost, strict=True)
    ]


def with_refusals(replies: Sequence[Reply], refusals: Sequence[given.Mark] | None = None) -> list[Reply]:
    """Those that decline, or seem to, get the status "refused"."""
    return [
        replace(each, status="refused")
        if each.status == "complete" and (found.value or found.guess)
        else each
        for each, found in zip(replies, refusals or map(refused, replies), strict=True)
    ]


def _stated(reply: Reply) -> float:
    found = _CONFIDENCE.findall(visible(reply.text))
    if not found:
        return math.nan
    number = float(found[-1][0])
    chance = number / 100 if found[-1][1] or number > 1 else number
    return chance if chance <= 1 else math.nan


def _from_tokens(reply: Reply, span: tuple[int, int] | None) -> float:
    pieces = "".join(piece for piece, _ in reply.tokens)
    if span is None or (start := pieces.find(reply.text[: span[1]].lstrip())) < 0:
        return math.nan
    place, total = len(reply.text) - len(reply.text.lstrip()) - start, 0.0
    for piece, log_probability in reply.tokens:
        # A token with no text of its own is the first part of the next character.
        if place < span[1] and place + max(len(piece), 1) > span[0]:
            total += log_probability
        place += len(piece)
    return math.exp(min(total, 0.0))


class Confidence(NamedTuple):
    """The chance that each answer is right and where it comes from, or why there is none."""

    chance: np.ndarray | None = None
    source: str = ""
    why_not: Message = NO_MESSAGE


def confidence(
    way: str,
    answers: Answers,
    marks: Sequence[Mark],
    scorers: Sequence[ReplyScorer],
    expected: Sequence[str],
    asked: Sequence[Conversation],
) -> Confidence:
    """Worked out in that way, a key of SOURCES, unless it was saved with the answers."""
    replies, repeats = answers.replies or [], answers.repeats
    if (chance := answers.numbers(columns.CONFIDENCE)) is not None:
        way = "saved"
        if ((chance < 0) | (chance > 1)).any():
            return Confidence(why_not=messages.confidence_out_of_range())
    elif way == "stated":
        chance = np.array([_stated(reply) for reply in replies])
    elif way == "agreement" and repeats:
        again = (
            [mark(scorer, each, wanted, question).answer == first.answer for each in others]
            for others, first, scorer, wanted, question in zip(
                repeats, marks, scorers, expected, asked, strict=True
            )
        )
        chance = np.array([np.mean(same) if same else np.nan for same in again])
    elif way == "log-probabilities" and any(reply.tokens for reply in replies):
        chance = np.array([_from_tokens(r, found.span) for r, found in zip(replies, marks, strict=True)])
    elif way == "log-probabilities":
        return Confidence(why_not=messages.no_log_probabilities())
    else:
        return Confidence(why_not=messages.confidence_not_asked())
    read = np.array([found.answer is not None for found in marks], dtype=bool)
    if missing := int(np.isnan(chance[read]).sum()):
        # Leaving those out would judge it on the answers that it chose to vouch for.
        return Confidence(why_not=messages.confidence_incomplete(missing, int(read.sum())))
    return Confidence(np.where(read, chance, np.nan), SOURCES[way])
