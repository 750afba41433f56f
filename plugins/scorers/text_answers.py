"""Comparing a reply's words with a reference answer, in any script."""

from collections import Counter
from collections.abc import Sequence

from workbench.sdk import Conversation, Mark, Reply, ReplyScorer

from ._reading.words import accepted, other_symbol, plain, words


class ExactMatch(ReplyScorer):
    name = "exact_match"
    title = "Exactly the same words"
    explanation = "The reply is the expected answer, apart from capitals, quotes, an article or a full stop."
    tasks = ("text-answer", "choice", "number-answer")

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        same = plain(reply.text) in (
            plain(each) for each in accepted(expected) if not other_symbol(reply.text, each)
        )
        if not same and reply.status != "complete":
            return Mark(False, None)
        return Mark(same, plain(reply.text), (0, len(reply.text)))


class _Overlap(ReplyScorer):
    tasks = ("text-answer",)
    graded = True

    def shared(self, said: Sequence[str], wanted: Sequence[str]) -> int:
        raise NotImplementedError

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        said = words(reply.text)

        def score(reference: str) -> float:
            wanted = words(reference)
            if not (said and wanted):
                return float(reply.text.strip() == reference.strip())
            return 2 * self.shared(said, wanted) / (len(said) + len(wanted))

        return Mark(max(map(score, accepted(expected))), reply.text)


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
