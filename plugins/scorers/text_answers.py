"""Comparing a reply's words with a reference answer, in any script."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from workbench.sdk import Conversation, Mark, Reply, ReplyScorer

# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words, so each character counts.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)
_EDGES = " *_`\"'“”‘’«»「」"


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _words(text: str) -> list[str]:
    # Not \w, which drops the vowel signs of Indic scripts.
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in _folded(text))
    return _UNSPACED.sub(r" \g<0> ", kept).split()


def _references(expected: str) -> list[str]:
    """A JSON list of texts gives several answers, any of which will do."""
    try:
        found = json.loads(expected) if expected.startswith('["') else []
    except (ValueError, RecursionError):
        found = []
    return found if found and all(isinstance(each, str) for each in found) else [expected]


def _plain(text: str) -> str:
    """Signs inside stay, since -7 is not 7 and C++ is not C."""
    line = " ".join(_folded(text).split()).strip(_EDGES).rstrip(".!。।").strip(_EDGES)
    return re.sub(r"^(?:answer: ?)?(?:(?:the|an?) )?(?=\S)", "", line) or text.strip()


class ExactMatch(ReplyScorer):
    name = "exact_match"
    title = "The same words"
    explanation = "The reply is the expected answer, apart from capitals, quotes, an article or a full stop."
    tasks = ("text-answer", "choice", "number-answer")

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        same = _plain(reply.text) in map(_plain, _references(expected))
        if not same and reply.status != "complete":
            return Mark(False, None)
        return Mark(same, _plain(reply.text), (0, len(reply.text)))


class _Overlap(ReplyScorer):
    tasks = ("text-answer",)
    graded = True

    def shared(self, said: Sequence[str], wanted: Sequence[str]) -> int:
        raise NotImplementedError

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        said = _words(reply.text)

        def score(reference: str) -> float:
            wanted = _words(reference)
            if not (said and wanted):
                return float(reply.text.strip() == reference.strip())
            return 2 * self.shared(said, wanted) / (len(said) + len(wanted))

        return Mark(max(map(score, _references(expected))), reply.text)


class TokenF1(_Overlap):
    name = "token_f1"
    title = "Words in common"
    explanation = "How far the reply and the reference use the same words, from 0 to 1. It ignores meaning."

    def shared(self, said: Sequence[str], wanted: Sequence[str]) -> int:
        return (Counter(said) & Counter(wanted)).total()


class RougeL(_Overlap):
    name = "rouge_l"
    title = "Words in common, in order"
    explanation = "How far the reply follows the reference word by word, from 0 to 1. It ignores meaning."

    def shared(self, said: Sequence[str], wanted: Sequence[str]) -> int:
        """The longest common subsequence, a whole row of the usual table at a time (Hyyrö, 2004)."""
        places: dict[str, int] = {}
        for place, word in enumerate(wanted):
            places[word] = places.get(word, 0) | 1 << place
        row = full = (1 << len(wanted)) - 1
        for word in said:
            matched = row & places.get(word, 0)
            row = ((row + matched) | (row - matched)) & full
        return len(wanted) - row.bit_count()
