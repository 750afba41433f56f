"""Whether a sentence that holds the expected answer says it of the thing that was asked about."""

import re

from workbench.sdk import Conversation

from .words import mentions, sentence_of, unaccented

_EMPTY_TEXT = """
    a an the it its that this these those there here he she they them his her their we us our you your i me my
    s ll re d ve m is are was were be been being do does did have has had will would can should must of in on
    at to for from by with as and so then within up about around into per each all both which who what when
    yes sure well ok okay sorry unfortunately certainly course thus therefore hence please thanks thank hello
    hi just simply usually typically normally generally currently exactly indeed still now clearly think
    believe answer correct final result total based according document article text passage policy says states
    get gets give gives given take takes cost costs come comes go goes make makes made need needs last lasts
    allow expect wait use click choose select find found called named known located written wrote author city
    country name send sends back
"""
EMPTY = set(_EMPTY_TEXT.split())
"""Words that name no subject of their own."""
SORTING = (
    "looks like seems appears sounds say classify classified category class label intent topic type kind "
    "team issue problem question request query message ticket email review sentiment belongs falls related"
)
"""Words with which a reply puts a case in a class."""
_CLAUSE_ENDS = re.compile(r"[,;:(—–]| - |\b(?:to|of|from|after|and|so|because|since|which)\b", re.I)
_ONLY = re.compile(r"\b(?:only|solely)\b", re.I)
_STEM = 5


def stem(word: str) -> str:
    return re.sub("(?:ing|ed|e?s|e)$", "", word)[:_STEM]


def _stems(text: str) -> set[str]:
    found = set(re.findall("[a-z]+", unaccented(text).lower())) - EMPTY
    return set(map(stem, found))


def of_something_else(found: re.Match[str], asked: Conversation) -> bool:
    """As in "Gift cards are excluded", where the question is about clearance.

    The words around the answer must come from the question, or from the document's own sentence about it.
    """
    before, after = sentence_of(found)
    sentences = (each for text in asked.documents for each in re.split(r"(?<=[.!?])\s|\n", text))
    known = " ".join((asked.prompt, *(each for each in sentences if mentions(each, [found[0]]))))
    known += f" {SORTING}" * bool(asked.options)
    clause = f"{before} {_CLAUSE_ENDS.split(after, maxsplit=1)[0]}"
    return bool(_stems(clause) - _stems(known) or (_ONLY.search(clause) and not _ONLY.search(known)))
