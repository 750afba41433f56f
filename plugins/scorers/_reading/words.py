"""Comparing words, in any script."""

import ast
import json
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words, so each character counts.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)
_EDGES = " *_`\"'“”«»「」"
_ALIKE = str.maketrans("’‘−–‐‑ı", "''----i")
_DENIED_BEFORE = re.compile(
    r"(?:\bnot|n't|\bnever|\brather than|\binstead of|\bneither|\bnor|\bunlike|\bnon)"
    r"\W+(?:(?:the|in|on|be|a|an|really|actually)\W+){0,2}$",
    re.I,
)
_DENIED_AFTER = re.compile(r"[ *”\"]*(?:(?:is|was|would be) (?:wrong|incorrect|not)|isn't|wasn't)\b", re.I)
_CASED_UNIT = re.compile(r"(?<![A-Za-z])(?:[mM](?:Wh?|V|J|Pa|Hz|Ω)|[MGT][bB](?:ps)?)(?![A-Za-z])")
_GAP, _ALL = re.compile(r"[\s-]+"), re.compile(".*", re.S)
_EDGE = {
    letter: (
        re.compile(r"(?<!\d[.,])(?!(?<=\s-)\d)" + f"(?<!{letter})" * bool(letter)),
        re.compile(r"(?![+#]|[.,]\d)" + f"(?!{letter})" * bool(letter)),
    )
    for letter in ("", "[0-9a-z]", r"[^\W_]")
}


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def words(text: str) -> list[str]:
    # Not \w, which drops the vowel signs of Indic scripts.
    if text.isascii():
        return re.findall("[a-z0-9]+", text.lower())
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in folded(text))
    return _UNSPACED.sub(r" \g<0> ", kept).split()


def unaccented(text: str) -> str:
    """With plain quotes and dashes, and Latin letters without accents. Every character keeps its place."""
    if text.isascii():
        return text
    latin = (unicodedata.normalize("NFD", each)[0] if each < "\u0250" else each for each in text)
    return "".join(latin).translate(_ALIKE)


def accepted(expected: str) -> list[str]:
    """A list of texts, in JSON or as Python prints one, gives several answers, any of which will do."""
    for read in (json.loads, ast.literal_eval) if re.match(r"""\[\s*["']""", expected) else ():
        try:
            # NumPy prints no commas, and Python would join the texts.
            found = read(expected if read is json.loads else re.sub(r"'\s+'", "', '", expected))
        except (ValueError, SyntaxError, RecursionError, MemoryError):
            continue
        if isinstance(found, list) and all(isinstance(each, str) for each in found):
            return [each for each in found if each.strip()] or [expected]
    return [expected]


def bare(text: str) -> str:
    """Without quotes, emphasis or a full stop. Signs inside stay, since -7 is not 7 and C++ is not C."""
    return " ".join(text.split()).strip(_EDGES).rstrip(".!。।").strip(_EDGES) or text.strip()


@lru_cache(64)
def plain(text: str) -> str:
    """Also without capitals, an article or "Answer:"."""
    line = bare(folded(text.replace("İ", "I")).translate(_ALIKE))
    return re.sub(r"^(?:answer[*_]*:[*_ ]*)?(?:(?:the|an?) )?(?=\S)", "", line)


@lru_cache(64)
def _parts(phrase: str) -> tuple[list[str], re.Pattern[str], re.Pattern[str]]:
    """Its words, and what may stand before and after it."""
    letter = "" if _UNSPACED.search(phrase) else "[0-9a-z]" if phrase.isascii() else r"[^\W_]"
    return re.split(r"(?<=\w)[\s-]+(?=\w)", phrase), *_EDGE[letter]


def _places(text: str, phrase: str) -> Iterator[tuple[int, int]]:
    """Both in lower case. No letter may touch the phrase, unless its script puts no spaces between words."""
    (first, *rest), opens, closes = _parts(phrase)
    start = -1
    while (start := text.find(first, start + 1)) >= 0:
        end = start + len(first)
        for word in rest:
            if not ((gap := _GAP.match(text, end)) and text.startswith(word, gap.end())):
                break
            end = gap.end() + len(word)
        else:
            if opens.match(text, start) and closes.match(text, end):
                yield start, end


def mentions(text: str, phrases: list[str]) -> list[re.Match[str]]:
    """As whole words and whole numbers: 56 is not in 156, 5.56 or -56. The longest phrase comes first.

    To compile a pattern for each expected answer would take most of the time of marking.
    """
    text, done, found = unaccented(text), 0, list[re.Match[str]]()
    lower, *sought = (
        unaccented(each).lower().replace("\u03c2", "\u03c3") for each in (text, *filter(None, phrases))
    )
    places = (place for phrase in sought for place in _places(lower, phrase))
    for start, end in sorted(places, key=lambda place: (place[0], -place[1])):
        if start >= done and (match := _ALL.match(text, start, end)):
            found.append(match)
            done = end
    return found


def other_symbol(text: str, wanted: str) -> bool:
    """Where a star or a capital, which otherwise do not count, makes another thing: "A*", "mW"."""
    if "*" in text or "*" in wanted:
        starred = re.fullmatch(r"(\w+)\*", wanted.strip())
        if starred and starred[0].casefold() not in text.replace("\\*", "*").casefold():
            return True
        grade = re.fullmatch("[A-Z]", wanted.strip())
        if grade and text.count("*") % 2 and re.search(rf"\b{grade[0]}\*(?:\*\*)?(?![*\w])", text):
            return True
    if not (due := set(_CASED_UNIT.findall(wanted))):
        return False
    said = set(_CASED_UNIT.findall(text))
    return any(each.lower() in map(str.lower, said) for each in due - said)


def denied(found: re.Match[str]) -> bool:
    """As in "not Paris" and "Paris is wrong"."""
    text, start = found.string, found.start()
    return bool(
        _DENIED_BEFORE.search(text[max(0, start - 40) : start]) or _DENIED_AFTER.match(text, found.end())
    )


def sentence_of(found: re.Match[str]) -> tuple[str, str]:
    """The words of its sentence before it, and after it."""
    end = r"[.!?。](?:\s+|$)|\n"
    text, start = found.string, found.start()
    return re.split(end, text[max(0, start - 400) : start])[-1], re.split(
        end, text[found.end() :], maxsplit=1
    )[0]
