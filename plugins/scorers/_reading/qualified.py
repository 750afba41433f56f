"""Words around an answer that may keep a reply from asserting it."""

import re

from .words import sentence_of

_QUALIFIES = re.compile(
    # Denied or doubted; no longer so; or one among others.
    r"\b(?:not|never|nothing|none|no (?!more|later)\w+|cannot|lacks?|waived?|doubt\w*|myth|rumou?r|supposedly"
    r"|unlikely|hardly|should have|rul(?:e[ds]?|ing) out|exclud\w+|eliminat\w+"
    r"|old|former\w*|previous\w*|until|used to|stopped|removed|discontinued|dropped"
    r"|other|another|also|as well|plus|apart from|except)\b|\w+n't",
    re.I,
)
_BOUND = re.compile(
    r"\b(?:over|under|above|below|beyond|before|after|at least|(?:more|less|fewer|longer) than"
    r"|outside(?: of)?|near|close to|(?:north|south|east|west) of|(?:away|far) from|left"
    r"|step|section|page)(?= (?:the |an? )?[*$€£]*$)|\[$",
    re.I,
)
_CONTINUES = re.compile(r"\w*[-.@/]\w| and (?:an? |\w+ (?:hours|minutes|days))", re.I)


def qualified(found: re.Match[str], given: str) -> bool:
    """As in "Our old limit was 30 days" and "over 30 days". `given` is the question and its documents.

    Words that they use too are only repeated from them.
    """
    before, after = (each.replace("’", "'") for each in sentence_of(found))
    given, said = given.casefold().replace("’", "'"), found[0].casefold()
    if bound := _BOUND.search(before):
        repeated = before[bound.start() :].casefold().replace("*", "") + said in given
        if not repeated:
            return True
    # The document's words vouch only for its own sentence about this answer.
    near = (each for each in re.split(r"(?<=[.!])\s", given) if said in each or "?" in each)
    known = set(map(str.casefold, _QUALIFIES.findall(" ".join(near))))
    return any(each.casefold() not in known for each in _QUALIFIES.findall(f"{before} | {after}"))


def part_of_more(found: re.Match[str]) -> bool:
    """As in "duty-free", "shop.example.org" and "1 hour and a half"."""
    text, start = found.string, found.start()
    joined = re.fullmatch(r"\w[-.@/]", text[max(0, start - 2) : start])
    return bool(joined or _CONTINUES.match(text, found.end()))
