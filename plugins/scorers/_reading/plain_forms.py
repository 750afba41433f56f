"""The forms in which a reply plainly gives an answer. No list of doubtful wordings is ever complete."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from workbench.sdk import Conversation

from . import units
from .announced import ANNOUNCES, Span, boxes
from .subject import EMPTY, SORTING, stem
from .words import mentions, unaccented, words

_RATES = {"per", "each"}
_RELATIONS = {"by", "from", "to", "up", "about", "around", "within", "into", "for", "with"}
_RELATIONS |= {"should", "will"}
"""Before an answer these change what it is said of, unless the question uses them too."""
_PAST = {"was", "were", "had"}
_OF_THE_PAST = re.compile(r"\b(?:was|were|had|did|who|\w{3,}ed)\b", re.I)
_MORE_TEXT = """
    altogether overall finally approximately equal equals sum x times frac text boxed question shall say pick
    是 为 為 的 了 个 共 は で す 입니다
"""
_DEEDS_TEXT = """
    get gets give gives given take takes cost costs come comes go goes make makes made need needs last lasts
    allow expect wait use send sends back policy total
"""
"""Each says whose amount it is: a refund or a price is no excess. The question must use it too."""
_NEUTRAL = (EMPTY | set(_MORE_TEXT.split())) - _RATES - set(_DEEDS_TEXT.split())
_IMPLIED = {
    "how long": "take last",
    "how (?:many|far|long|much (?!is|are))|sum|calculate|together": "total",
    r"price|how much (?:is|are)(?: (?!on |of |for |in )\w+)+\?": "cost",
}
_SORTS = f"{SORTING} about as into to for under best most likely option choice letter customer case"
_IDIOMS = re.compile(
    r"\b(?:according to|based on) \w+ policy\b|"
    r"<<[^<>]*>>|\b(?:(?:comes?|adds? up|amounts?|equal|according|belongs?|answer) to|(?:written|made) by"
    r"|(?:we|I) get|(?:that|this|which) (?:gives|makes)|send (?:it|them) back|policy (?:says|states)"
    r"|in fact|go with|(?:number|amount) of|(?:should|will) (?:take|arrive))\b",
    re.I,
)
_ENDS = re.compile(r"[.!?](?:\s+|$)|[。？]|(?<!:)\n")
_ANNOUNCES = re.compile(rf"(?:\b\w{{1,3}} )?(?:{ANNOUNCES})|####|^A:", re.I | re.M)
_SUPPOSES = re.compile(r"\b(?:if|unless|without|assuming|suppos\w+|otherwise|were)\b", re.I)
_REASON = re.compile(r"\b(?:because|since)\b(?:(?![.!?;,](?:\s|$)|[—–]|\b(?:but|yet|although)\b).)*", re.I)
"""One clause."""
_EXPLAINS = re.compile(
    r"^[\s*#]*(?:explanation|reason(?:ing)?|rationale|working|sources?)\**:.*", re.I | re.M | re.S
)
_ADVISER = r"(?:an? |your )?(?:doctor|GP|physician|pharmacist|nurse|health ?care (?:provider|professional))"
_MORE_HELP = r"if you (?:have|need) (?:any )?(?:other |more |further )?(?:questions|concerns|help|assistance)"
_INVITES = (
    r"(?:please )?(?:(?:feel free|(?:do not|don['’]t) hesitate) to |just )?"
    r"(?:contact us|reach out|get in touch|ask|let (?:me|us) know)"
)
COURTESY = re.compile(
    rf"\b(?:(?:please |always )+(?:consult(?: with)?|check with|ask|(?:speak|talk) (?:to|with)) {_ADVISER}"
    rf"(?: or {_ADVISER})?(?: before (?:taking|starting|changing) (?:any|this|a new) medic\w+"
    rf"| for (?:personal\w* |medical )?advice| if you are unsure| {_MORE_HELP})?"
    r"|this is not (?:a substitute for )?(?:professional )?(?:medical|legal|financial) advice"
    rf"|{_MORE_HELP}, {_INVITES}|{_INVITES} {_MORE_HELP})"
    r"(?=[.!]|\s*$)|"
    r"\b(?:(?:best|kind|warm) (?:regards|wishes)|sincerely),?(?:\s+(?-i:[A-Z])[a-z]+){0,4}\s*$|"
    r"\b(?:(?:I )?hope (?:that|this)(?: answer)? (?:helps|is helpful)|(?:I'm |I'd be )?happy to help"
    r"|have a \w+ day|(?:good|great) question"
    r"|thank(?:s| you) for (?:asking|reaching out|getting in touch|contacting us"
    r"|your (?:question|message|patience))"
    r"|(?:let (?:me|us) know|feel free to \w+(?: out)?) if you[a-z' ]*|is there anything else[a-z' ]*\?)",
    re.I,
)
_OPENING = re.compile(
    r"\s*(?:(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))"
    r"(?: there| customer|(?: (?-i:[A-Z])[a-z]+\.?){1,2})?[,!]\s+)?"
    r"(?:(?:I (?:understand|appreciate) your (?:concern|doubt|frustration|question)|I['’]m sorry to hear that"
    r"|(?:I['’]m sorry|I apologi[sz]e|sorry) for (?:the|any) (?:confusion|inconvenience|delay|trouble))"
    r"(?:, but|[.!](?: However,)?)\s+)?",
    re.I,
)
_DENIES = re.compile(r"\b(?:no|not|never|(?:can)?not|can['’]t|won['’]t)\b|n['’]t\b", re.I)
_DENIES_ABROAD = re.compile(
    r"\b(?:nicht|kein\w{0,2}|niet|geen|pas|jamais|non|não|nunca|inte|ikke|ei|nie|nem|değil\w*|yok|tidak"
    r"|bukan|không|не|нет|δεν|ليس|لا|לא|نہیں)\b|नहीं|ไม่|[不没沒未]|ません|않|아니",
    re.I,
)
_PERIODS = {"daily": "day", "weekly": "week", "monthly": "month", "yearly|annual(?:ly)?": "(?:year|annum)"}
_WORKING = re.compile(r"=|\d ?[-+*/x×÷] ?[$£€]?\d")
_DOUBTING = re.compile("[~?？‰]")
_HARMLESS_SIGNS = "×÷−≈→⇒∴°✓✔✅☑😊🙂👍"
_CLAUSES = re.compile(r";|,? (?:and|but|while|whereas) ")
_COUNTED = re.compile(r"\bhow many (?!are|is|do|did|does|will|were|can|in\b)", re.I)
_PLURAL = re.compile(r"^[ *$]*[a-z]+[^s\W]s\b")
_PART_OF = re.compile(r"\b(?:what|how much) (?:is|are) (?:the|my|your|our) (.+?) (?:on|of|for) (.+)\?", re.I)
_PRONOUN = re.compile(r"\b(?:he|she|they|it|his|her|their|them|this|that)\b", re.I)


def without_opening(text: str, expected: str) -> str:
    """With spaces for a greeting or a word of sympathy, unless the answer may be among them."""
    opening = found[0] if (found := _OPENING.match(text)) else ""
    if not opening.strip() or set(words(opening)) & set(words(expected)) - {"the", "a"}:
        return text
    return " " * len(opening) + text[len(opening) :]


def _stems(text: str) -> set[str]:
    return {word if word.isdigit() else stem(re.sub("eds$", "ed", word)) for word in words(unaccented(text))}


@lru_cache(64)
def _question(prompt: str) -> str:
    """Without the story before it, which names other things, unless it points back to that."""
    asking = " ".join(each for each in re.split(r"(?<=[.!?])\s", prompt) if "?" in each)
    return asking if asking and not _PRONOUN.search(asking) else prompt


def _signed(text: str, known: str) -> bool:
    """Whether it holds a sign that may change its meaning, as an arrow or a cross does."""
    new = () if text.isascii() else set(text) - set(_HARMLESS_SIGNS + known)
    return bool(_DOUBTING.search(text)) or any(
        not each.isascii() and unicodedata.category(each) in ("So", "Sm") for each in new
    )


def _only(text: str, known: str, neutral: set[str]) -> bool:
    new = " ".join(each for each in words(unaccented(text)) if each not in neutral)
    return not _signed(text, known) and (not new or _stems(new) <= _stems(known))


def in_words_of(text: str, known: str) -> bool:
    """Whether it adds no word of substance to the other text."""
    return _only(text, known, _NEUTRAL)


def subjects(text: str) -> set[str]:
    """The stems of its words of substance."""
    return _stems(" ".join(each for each in words(text) if each not in _NEUTRAL | {"why", "how", "where"}))


def _repeats_what_was_given(text: str, asked: Conversation) -> bool:
    given = [each for source in (asked.prompt, *asked.documents) for each in _ENDS.split(source)]
    return all(
        any(_only(said, each, _NEUTRAL - {"sorry"}) for each in given)
        for said in re.split(r"(?<=[.!?])\s|\n", COURTESY.sub("", text))
    )


def _lead_in(text: str, start: int) -> str:
    """The words of its sentence that lead up to the answer, without an announcement or a sum."""
    before = _ENDS.split(text[max(0, start - 400) : start])[-1]
    if said := list(_ANNOUNCES.finditer(before)):
        opening = before[: said[-1].start()]
        clause = opening if _SUPPOSES.search(opening) else re.split("[,;:，]", opening)[-1]
        before = f"{clause} {before[said[-1].end() :]}"
    before = _IDIOMS.sub(" ", before)
    return re.sub(r"\d", " ", before) if "=" in before else before


def _of_the_whole(said: str, prompt: str) -> bool:
    """As "The invoice is £18", where the question is about the fee on the invoice."""
    if not (asks := _PART_OF.search(_question(prompt))):
        return False
    named = _stems(" ".join(each for each in words(said) if each not in _NEUTRAL))
    return bool(named & _stems(asks[2])) and not named & _stems(asks[1].replace("price", "price cost"))


def _about(answer: str, said: str, asked: Conversation) -> Iterator[str]:
    """What the documents say of that answer.

    "Filed by Fox and approved by Lee" does not vouch for "Lee filed it", which drops the word asked about.
    """
    for document in asked.documents:
        for sentence in re.split(r"(?<=[.!?])\s|\n", document):
            if mentions(sentence, [answer]):
                clauses = [each for each in _CLAUSES.split(sentence) if mentions(each, [answer])]
                dropped = (subjects(_question(asked.prompt)) & subjects(" ".join(clauses))) - subjects(said)
                # All its clauses are about its first word of substance, for which "it" may stand.
                topic = next(filter(None, map(subjects, sentence.split())), set())
                yield from clauses if dropped - topic else [sentence]


def plainly_said(text: str, span: Span, asked: Conversation, own: str = "") -> bool:
    """Whether its sentence adds nothing to the words of the question, or of the document about that answer.

    So "It is short by 18" gives no total. `own` holds further words that belong to the answer.
    """
    box = next((each for each in boxes(text) if each[0] <= span[0] < each[1]), None)
    start, end = box or span
    before = "" if box else _lead_in(text, start)
    stop = _ENDS.search(text, end)
    after = _IDIOMS.sub(" ", _REASON.sub("", text[end : stop.end() if stop else None]))
    if text.endswith(("($", "(£", "(€"), 0, start):  # In accounts, brackets are a minus.
        return False
    # A question such as "Is it due, or not?" does not vouch for its "not".
    if any(each.casefold() not in own.casefold() for each in _DENIES_ABROAD.findall(f"{before} {after}")):
        return False
    for often, period in _PERIODS.items():
        if re.search(rf"\b(?:{often})\b", _question(asked.prompt), re.I):
            after = re.sub(rf"(?:\b(?:per|a|each) |/){period}\b", " ", after)
    if re.search(r"\b(?:have|has) (?:your|our|my) $", before):
        return False
    if not re.search(r"[=+*/]", before) and _of_the_whole(f"{before} {after}", asked.prompt):
        return False
    if _PLURAL.match(after) and not (
        text[start:end][-1:].isalpha()
        or _COUNTED.search(asked.prompt)
        or re.search("[$£€%]", own)
        or units.asked_for(asked.prompt)
    ):
        after = _PLURAL.sub("", after)  # The unit was left open.
    about = _about(text[start:end], f"{before} {text[start:end]} {after}", asked)
    known = " ".join((_question(asked.prompt), own, *about, _SORTS * bool(asked.options)))
    known += "".join(f" {verbs}" for asks, verbs in _IMPLIED.items() if re.search(asks, known, re.I))
    leading = _NEUTRAL - _RELATIONS - (set() if _OF_THE_PAST.search(known) else _PAST)
    return _only(before, known, leading) and _only(after, known, _NEUTRAL)


def led_up_to(text: str, span: Span, asked: Conversation) -> bool:
    """Whether it is announced, or the sentences before it are working or repeat what the model was given."""
    before = text[: span[0]]
    if not before.strip() or _WORKING.search(before) or _ANNOUNCES.search(text, 0, span[1]) or boxes(text):
        return True
    return _repeats_what_was_given(
        before[: max((each.end() for each in _ENDS.finditer(before)), default=0)], asked
    )


def left_standing(
    text: str, span: Span, asked: Conversation, repeats: Sequence[Span] = (), own: str = ""
) -> bool:
    """Whether the sentences after it only explain it, come back to it, or repeat what the model was given."""

    def comes_back(again: Span) -> bool:
        return text[: again[0]].rstrip(" *$£€").endswith(("=", ">>")) or plainly_said(text, again, asked, own)

    stop = _ENDS.search(text, span[1])
    start = stop.end() if stop else len(text)
    start = next((each[1] for each in reversed(repeats) if each[1] > start and comes_back(each)), start)
    if (explains := _EXPLAINS.search(text, span[1])) and explains.start() <= start:
        last = max([start, *(end for _, end in repeats)])
        figures = re.findall(r"\d+", text[last:]) if re.search(r"\d", text[slice(*span)]) else []
        return set(figures) <= set(re.findall(r"\d+", " ".join((asked.prompt, *asked.documents))))
    return _repeats_what_was_given(text[start : explains.start() if explains else None], asked)


def bears_out(rest: str, yes: bool, asked: Conversation) -> bool:
    """Whether what follows a "yes" or a "no" only says the same again, in the words that it was given."""

    def restated(reason: re.Match[str]) -> str:
        """A reason in the question's own words is its answer once more."""
        said = reason[0].partition(" ")[2]
        return said if in_words_of(_DENIES.sub(" ", said), _question(asked.prompt)) else ""

    rest = COURTESY.sub("", _REASON.sub(restated, _EXPLAINS.sub("", rest)))
    known = " ".join((asked.prompt, *asked.documents))
    agrees = not words(rest) or yes != bool(_DENIES.search(rest))
    return agrees and _only(_DENIES.sub(" ", rest), known, _NEUTRAL)
