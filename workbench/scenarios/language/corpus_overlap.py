"""Looking for the cases' questions in a corpus of the user's, such as a model's training text."""

import codecs
import gzip
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from workbench.domain.errors import InputError
from workbench.domain.language_scenario import Overlap
from workbench.scenarios.language import messages
from workbench.scenarios.language.languages import words_of
from workbench.scenarios.messages import unreadable_file

RUN_WORDS, FOUND_SHARE = 8, 0.7
_PIECE_BYTES = 1 << 20
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")


def _runs(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(RUN_WORDS)), strict=False)


def _pieces(path: Path) -> Iterator[str]:
    """Cut at a space or a line's end, so that a corpus of any size takes little memory."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        data, rest = file.read(_PIECE_BYTES), ""
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if (b"\0" in data and not wide) or data.startswith(b"%PDF"):
            raise InputError(messages.corpus_not_text(path.name))
        decoder = codecs.getincrementaldecoder("utf-16" if wide else "utf-8-sig")(errors="replace")
        while data:
            text = rest + decoder.decode(data)
            cut = max(text.rfind(" "), text.rfind("\n")) + 1 or len(text)
            yield text[:cut]
            data, rest = file.read(_PIECE_BYTES), text[cut:]
        yield rest


def overlap(
    questions: Sequence[str], path: Path, fingerprint: str, check: Callable[[], None] = lambda: None
) -> Overlap:
    """Which questions the corpus holds, by runs of words. It is read in pieces."""
    wanted = [set(_runs(words_of(question))) for question in questions]
    missing = set[tuple[str, ...]]().union(*wanted)
    total, tail, is_json = 0, list[str](), ".json" in path.name.lower()
    try:
        for piece in _pieces(path):
            check()
            if is_json:
                piece = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", piece)
            words = words_of(piece)
            total += len(words)
            missing.difference_update(_runs(words := tail + words))
            tail = words[1 - RUN_WORDS :]
    except (OSError, EOFError, zlib.error) as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(unreadable_file(path.name, reason)) from error
        raise InputError(messages.damaged_corpus(path.name)) from error
    if not total:
        raise InputError(messages.empty_corpus(path.name))
    found = (row for row, own in enumerate(wanted) if own and len(own - missing) >= FOUND_SHARE * len(own))
    short = (row for row, own in enumerate(wanted) if not own)
    return Overlap(
        corpus=path.name,
        words=total,
        cases=fingerprint,
        searched=sum(map(bool, wanted)),
        found=tuple(found),
        too_short=tuple(short),
    )
