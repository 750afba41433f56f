"""Finding which option a reply chooses. A reply that leaves doubt is unsure."""

import re
from collections.abc import Sequence
from itertools import islice
from string import ascii_uppercase

from workbench.sdk import Conversation, Mark, Reply, ReplyScorer, beyond_english

from ._reading.announced import ANNOUNCES, HEDGES, own_part, second_thought, set_apart
from ._reading.plain_forms import COURTESY, in_words_of, plainly_said, subjects
from ._reading.words import accepted
from ._reading.words import words as words_of

_IN_PROMPT = re.compile(r"(?:^|(?<=\s))\(?([A-Z])[.):][ \t]+(.+?)(?=\s+\(?[A-Z][.):][ \t]|$)", re.M)
_STATED = (
    rf"(?i:(?<!wrong )(?<!incorrect )(?:{ANNOUNCES}|(?:choice|option)\W{{0,3}}(?::|=|(?:is|would be)\b:?))"
    r"|\\boxed|我?選擇|我?选择)"
    r"[\s*_$(\[{\"“]*(?i:option |letter |\\(?:text|math)(?:bf|rm)?\{)?\(?"
)
_EDGES = " \t\n*_`\"'“”‘’()[]<>.:!。"
_PRAISED = r"[)*]* is (?:the )?(?:correct|right|best|answer)\b"
_DENIED_BEFORE = re.compile(
    r"(?:\bnot|n't|n’t|\bcannot|\bneither|\bnor|\beliminate|\bexclude|\brules? out|\bexcept"
    r"|\b(?:anything|all) but|\bI considered)"
    r"(?: be)?\W{1,3}(?:option )?$",
    re.I,
)
_DENIED_AFTER = re.compile(
    r"[.):*]* (?:is |would be )?(?:wrong|incorrect|the worst)\b"
    r"|[)*]* (?:is|can be) (?:ruled out|eliminated|excluded)"
    r"|[)*]* is(?: not|n['’]t) (?:correct|right|the answer)"
)
_SMALL_LETTER = re.compile(
    r"(?:(?i:answer)(?: is:?|:)[ *(]*([a-z])(?=[)*.](?!\w)|\s*$)|\A[\s(]*([a-z])\))", re.M
)
_OTHER = re.compile(
    r"\b(?:another|other|second(?:[- ]best)?|next[- ]best|alternative|tempting|common|worst)"
    r"(?: \w+)? $",
    re.I,
)
_FIRM = re.compile(r"\b(?:correct|right|best|final|my) $", re.I)
_CORRECTS = re.compile(
    r"\b(?:wait|actually|no|sorry|correct\w*|right|best|final\w*|so|therefore|thus|hence|instead|mistake)\b",
    re.I,
)
_CLAUSE = re.compile(r"[.,;:!?\n。，—]| - |\b(?:but|so|and|because|since|therefore|thus|hence)\b", re.I)
_NEGATION = re.compile(
    r"\b(?:not|cannot|never|no|non|neither|nor|nothing|hardly|less|doubt\w*|unlikely|unsure|unclear|whether|if"
    r"|unless|far from|rather than|instead of|nicht|kein\w*|pas|não)\b|n['’]t\b|[不非]$",
    re.I,
)
_THINK_NOT = r"(?:\bdo not|\bdon['’]t|\bwould not|\bwouldn['’]t) (?:think|believe|say|consider)"
_DOUBTS = re.compile(rf"(?:{_THINK_NOT}|\bnot sure|\bdoubt|\bif|\bwhether)(?: that| if)?(?: the)? $", re.I)
_PLAIN_NOT = re.compile(
    r"(?:(?:\bnot|n['’]t)(?: (?:an?|considered|really))*[ *]+|\bnon[-‐‑– ]"
    rf"|{_THINK_NOT}(?: that)? (?:this|it|that)(?: \w+)?(?: is|['’]s)?(?: an?)? )$",
    re.I,
)
_TAKEN_BACK = re.compile(
    r"\**(?:[?:]| [-–—])[ *]*(?:no|false)\**(?:[.,!\n]|\s*$)"
    r"|[)*]*,? (?:but|which|though) (?:it|that|this)? ?(?:is|['’]s) "
    r"(?:wrong|incorrect|not (?:right|correct))",
    re.I,
)
_DESPITE = re.compile(
    r"\b(?:but|however,?) (?:I think |I would say )?(?:this|it)(?: is|['’]s) ([^.\n]+)", re.I
)
_WIDE = {ord(letter) + 0xFEE0: letter for letter in ascii_uppercase}
_NO_CHOICE = re.compile(
    r"\b(?:(?:do not|don['’]t|cannot|can['’]t) (?:know|tell|say|answer)|no idea|none of (?:the|these))\b",
    re.I,
)
_SET_OFF = re.compile(r"[*_]*(?:[.):\]。]|\s+[-–—])")
_ENDS_ON = re.compile(r"\b(\w)[\s.!)*]*\Z")
_OF_CHOOSING = "option choice letter best right most likely only one get text mathbf mathrm textbf 正確 正确"
_EXPLANATION = re.compile(r"^[\s*#]*(?:explanation|reason(?:ing)?|rationale)\**:.*", re.I | re.M | re.S)
_EXPLAINING_ENDS = re.compile(r"[.!;](?:\s|$)|[\n。—]|(?=\b(?:because|since)\b)|\b(?:but|so|however|yet)\b")
_REJECTS = re.compile(r"\b(?:not|wrong|incorrect)\b", re.I)
_MOST_MENTIONS, _FEW_WORDS = 50, 25
Found = tuple[int, tuple[int, int]]


def _offered(asked: Conversation, expected: str) -> tuple[Sequence[str], Sequence[str]]:
    """The labels and the options: as given, as the prompt lists them, or else labels alone."""
    if asked.options:
        return asked.option_labels, asked.options
    listed = dict(_IN_PROMPT.findall(asked.prompt))
    in_order = len(listed) > 1 and ascii_uppercase.startswith("".join(listed))
    if in_order and (expected.upper() in listed or expected in listed.values()):
        return list(listed), list(listed.values())
    if expected.isdecimal():
        labels = list(map(str, range(max(10, min(int(expected), 999) + 1))))
    else:
        labels = list(ascii_uppercase[: max(8, ascii_uppercase.find(expected.upper()) + 1)])
    return labels, labels


def _by_words(text: str, options: Sequence[str]) -> list[Found]:
    """Each place where it quotes an option, without those that only lie inside a longer one."""
    found = []
    for place, option in enumerate(options):
        if words := option.strip(_EDGES):
            start, end = (r"(?<![^\W\u0e00-\u9fff])(?<!\d[.,])", r"(?![^\W\u0e00-\u9fff]|[.,]\d)")
            if words.casefold() == "no":  # Not as in "no idea".
                end += r"(?! (?!because|since)[a-z])"
            start += (
                r"(?:(?<![-‐‑])|(?<=\b[Nn][Oo][Nn].))"  # "Non-urgent" speaks of it; "semi-urgent" does not.
            )
            spelt = (
                "[-‐‑ ]".join(map(re.escape, re.split("[- ]", words)))
                if words[0] != "-"
                else re.escape(words)
            )
            hits = re.finditer(start + spelt + end, text, re.I if len(words) > 1 else 0)
            found += [(place, hit.span()) for hit in islice(hits, _MOST_MENTIONS)]
    return [
        (place, span)
        for place, span in found
        if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for _, other in found)
    ]


def _tidied(text: str) -> str:
    """Labels in small or wide letters become ordinary capitals. Every character keeps its place."""
    letters = list(text.translate(_WIDE))
    for hit in _SMALL_LETTER.finditer(text):
        letters[hit.end(hit.lastindex or 0) - 1] = hit[hit.lastindex or 0].upper()
    return "".join(letters)


def _upheld(text: str, candidates: list[Found]) -> list[Found]:
    """Without those that it names only to reject."""
    return [
        (place, (start, end))
        for place, (start, end) in candidates
        if not (
            _DENIED_BEFORE.search(text[max(0, start - 24) : start])
            or _DENIED_AFTER.match(text, end)
            or _TAKEN_BACK.match(text, end)
        )
    ]


def _opposite(place: int, options: Sequence[str]) -> int | None:
    """The option that is this one with "not" or "non" before it."""
    pattern = rf"no[tn][-_ ]?{re.escape(options[place].strip(_EDGES))}"
    return next(
        (n for n, each in enumerate(options) if re.fullmatch(pattern, each.strip(_EDGES), re.I)), None
    )


def _asserted(text: str, candidates: list[Found], options: Sequence[str]) -> list[Found]:
    """A plain denial of "urgent" chooses "not urgent". Any other denial or condition chooses nothing."""
    found = []
    for place, (start, end) in candidates:
        clause = _CLAUSE.split(text[max(0, start - 200) : start])[-1]
        if not _NEGATION.search(clause):
            found += _upheld(text, [(place, (start, end))])
        elif (denial := _PLAIN_NOT.search(clause)) and not _NEGATION.search(clause, 0, denial.start()):
            other = _opposite(place, options)
            found += [] if other is None else [(other, (start - len(denial[0]), end))]
    return found


def _announcements(text: str, pattern: str, labels: Sequence[str]) -> list[Found]:
    """Without such as "Another option is C". "The answer is" outranks a mere "option:"."""
    firm, loose = list[Found](), list[Found]()
    for hit in re.finditer(pattern, text, re.M):
        before = text[max(0, hit.start() - 40) : hit.start()]
        if not (_OTHER.search(before) or _DOUBTS.search(before) or _TAKEN_BACK.match(text, hit.end(1))):
            plain = hit[0].casefold().startswith(("option", "choice")) and not _FIRM.search(before)
            (loose if plain else firm).append((labels.index(hit[1]), hit.span(1)))
    return firm or loose


def _settled(text: str, stated: list[Found]) -> Found | None:
    """A second answer replaces the first only where the reply says that it does."""
    last = stated[-1]
    other = next((span for place, span in reversed(stated) if place != last[0]), None)
    return last if other is None or _CORRECTS.search(text, other[1], last[1][0]) else None


def _consistent(text: str, found: Found, options: Sequence[str]) -> Found | None:
    """One option's label followed by another's words is no choice."""
    words = text[found[1][1] :].partition("\n")[0].strip(_EDGES).casefold()
    named = [place for place, each in enumerate(options) if words and each.strip(_EDGES).casefold() == words]
    return None if named and found[0] not in named else found


def _chosen(text: str, labels: Sequence[str], options: Sequence[str], status: str) -> Found | None:
    bare = text.strip(_EDGES)
    span = (text.find(bare), text.find(bare) + len(bare))
    for names in (labels, options):
        plain = [name.strip(_EDGES).casefold() for name in names]
        if bare and bare.casefold() in plain:
            return plain.index(bare.casefold()), span
    either = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    label = f"({either})(?![0-9A-Za-z'’]|[.,]\\d)"
    # "A" and "I" are also words, and two labels in a row are no choice.
    alone = rf"(?!(?<=[AI]) (?!because|is\b|since)[a-z])(?![)*]*(?:,| or| and|/) ?\(?(?:{either})\b)"

    def all_of(pattern: str) -> list[Found]:
        return [(labels.index(hit[1]), hit.span(1)) for hit in re.finditer(pattern, text, re.M)]

    if stated := _announcements(text, _STATED + label + alone, labels):
        last = _settled(text, stated)
        return last and _consistent(text, last, options)
    quoted = _by_words(text, options) if options is not labels else []
    marks = {
        mark.end()
        for mark in re.finditer(_STATED, text, re.M)
        if not any(each.search(text, max(0, mark.start() - 40), mark.start()) for each in (_OTHER, _DOUBTS))
    }
    announced = [each for each in quoted if each[1][0] in marks and re.match(r"[.\n]", text[each[1][1] :])]
    if len({place for place, _ in announced}) == 1:
        return announced[-1]
    leading = all_of(rf"^[ \t*_(\[]*{label}{alone}(?=[*_]*(?:[.):\]。]|\s+[-–—]|\s*$| because))")
    # The option's own words may be "wrong", as in a question of right and wrong.
    if not any(re.match("wrong|incorrect", each, re.I) for each in options):
        leading = _upheld(text, leading)
    praised = all_of(rf"(?<![0-9A-Za-z])(?<!or )(?<!and )(?<!if ){label}(?={_PRAISED}(?! only))")
    if len({place for place, _ in praised}) == 1:
        return praised[-1]
    if len({place for place, _ in leading}) > 1:
        return None
    if leading and not text[: leading[0][1][0]].strip(_EDGES):
        return _consistent(text, leading[0], options)
    if status == "refused" and (despite := _DESPITE.search(text)):
        # It may decline to advise and still decide: "…, but this is urgent."
        return next((each for each in quoted if each[1] == despite.span(1)), None)
    if status != "complete":
        return None
    # An option that is a sentence by itself outranks the words of the explanation.
    apart = [
        (place, (start, end))
        for place, (start, end) in quoted
        if re.search(r"(?:\A|\n|[.!] )[ *_]*\Z", text[:start]) and re.match(r"[*_]*(?:[.!\n]|\Z)", text[end:])
    ]
    for candidates in (
        leading,
        apart if apart and not text[: min(span[0] for _, span in apart)].strip(_EDGES) else [],
        quoted,
        all_of(rf"(?<![0-9A-Za-z'’.-]){label}(?!(?<=[AI]) (?!or |and |is )[a-z])"),
    ):
        if upheld := _asserted(text, candidates, options):
            return upheld[0] if len({place for place, _ in upheld}) == 1 else None
    return None


def _named(text: str, labels: Sequence[str], options: Sequence[str]) -> set[int]:
    """Every option that it mentions without rejecting it."""
    either = "|".join(map(re.escape, labels))
    hits = re.finditer(rf"(?<![\w'’.-])({either})(?![0-9A-Za-z'’])(?!(?<=[AI]) (?!or |and |is )[a-z])", text)
    lettered = [(labels.index(hit[1]), hit.span(1)) for hit in islice(hits, _MOST_MENTIONS)]
    return {
        place for place, _ in _upheld(text, lettered + _by_words(text, options) * (options is not labels))
    }


def _only_explains(rest: str, place: int, labels: Sequence[str], options: Sequence[str], prompt: str) -> bool:
    """Whether each clause after a choice restates it, rejects another, gives a reason or speaks for it."""
    explained = _named(found[0], labels, options) if (found := _EXPLANATION.search(rest)) else set()
    if explained and place not in explained:  # It speaks only for another option.
        return False
    own, rest = f"{labels[place]} {options[place]}", COURTESY.sub("", _EXPLANATION.sub("", rest))
    every = " ".join((*labels, *options, _OF_CHOOSING))

    def accounted(clause: str) -> bool:
        if in_words_of(clause, f"{own} {_OF_CHOOSING}"):
            return True
        if _named(clause, labels, options) - {place}:
            return False
        if _REJECTS.search(clause) and in_words_of(_REJECTS.sub("", clause), every):
            return bool(subjects(_REJECTS.sub("", clause)) - subjects(own) or re.search(r"\bA\b", clause))
        about_it = subjects(clause) & subjects(f"{own} {prompt}") and not _NEGATION.search(clause)
        return bool(about_it or re.match(r"\W*(?:because|since)\b", clause))

    return all(map(accounted, _EXPLAINING_ENDS.split(rest)))


def _is_plain(text: str, found: Found, labels: Sequence[str], options: Sequence[str], prompt: str) -> bool:
    """Whether it announces that choice, opens with it, or plainly says it and names no other."""
    place, (start, end) = found
    before = text[:start]
    if (again := second_thought(text, end)) and _named(text[again:], labels, options) - {place}:
        return False
    last = _ENDS_ON.search(text, end)
    if last and last[1] in labels and last[1] != labels[place] and _upheld(text, [(place, last.span(1))]):
        return False
    if not _only_explains(text[end:], place, labels, options, prompt):
        return False
    if stated := re.search(rf"{_STATED}\Z", before[-200:], re.M):
        return in_words_of(_CLAUSE.split(before[-200:][: stated.start()])[-1], f"{prompt} {_OF_CHOOSING}")
    if re.match(_PRAISED, text[end:]):
        return True
    alone = _named(text, labels, options) <= {place}
    plainly = plainly_said(text, (start, end), Conversation(prompt, tuple(options)), options[place])
    if not before.strip(_EDGES):
        return bool(plainly or _SET_OFF.match(text, end)) and (alone or not _CORRECTS.search(text, end))
    return (
        plainly
        and alone
        and len(text.split()) <= _FEW_WORDS
        and not (HEDGES.search(text) or beyond_english(text))
    )


def _chooses_none(text: str, labels: Sequence[str], options: Sequence[str]) -> bool:
    """Whether it plainly gives no option: it says so, or gives a letter or word that is none of them."""
    if _named(text, labels, options):
        return bool(re.fullmatch(r"\W*(?i:answer\W*)?\w(?:(?:,| or| and|/) ?\w)+\W*", text))
    return bool(_NO_CHOICE.search(text)) or len("".join(words_of(text))) <= 1


class Choice(ReplyScorer):
    name = "choice"
    title = "The right option"
    explanation = "The reply names the right option, by its letter or in its words."
    tasks = ("choice",)

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        key = expected if asked.options else expected.strip(_EDGES)
        labels, options = _offered(asked, key)
        if not asked.options and key.upper() in labels:
            key = options[labels.index(key.upper())]
        elif not asked.options and key not in options:  # Only the right option's words are known.
            said = reply.text.strip(_EDGES)
            same = said.casefold() in (each.casefold() for each in (key, *accepted(expected)))
            return Mark(
                same, said, sure=same or len(said.split()) <= len(key.split()), reason="By its words alone."
            )
        text = _tidied(set_apart(own_part(reply.text, asked.text)))
        if (found := _chosen(text, labels, options, reply.status)) is None:
            doubt = reply.status == "complete" and not _chooses_none(text, labels, options)
            return Mark(False, None, None, not doubt, "No one option could be read as its choice.")
        (place, span), sure = found, _is_plain(text, found, labels, options, asked.prompt)
        reason = f"It {'chooses' if sure else 'seems to choose'} {labels[place]}."
        return Mark(options[place] == key, options[place], span, sure, reason)
