"""Languages: their names, how they write numbers, and which one a reply is in."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from workbench import paths

# Shorter replies, such as a bare number, are in no language that can be told.
_LEAST_BYTES = 24
_SURE, _RULED_OUT = 0.5, 0.02
_UNSPACED = "\u0e01-\u0e4e\u3041-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0981-\u0dff])+")
"""In scripts without spaces, each character counts as a word."""


def words_of(text: str) -> list[str]:
    """A text's words, normalised for matching."""
    return WORD.findall(unicodedata.normalize("NFKC", text).casefold())


@cache
def known() -> dict[str, dict[str, Any]]:
    """What the program knows of each language, by its code."""
    return tomllib.loads(paths.resource("language/languages.toml").read_text(encoding="utf-8"))


def code_of(name: str) -> str:
    """From a code such as pt-BR, or a name in English or in the language itself; otherwise as given."""
    plain = name.strip().casefold()
    stem = re.split(r"[-_]", plain)[0]
    for code, facts in known().items():
        if stem == code or plain in (each.casefold() for each in facts["names"]):
            return code
    return name.strip()


def title(language: str) -> str:
    """Regional codes stay as they are, so that pt-BR and pt-PT can be told apart."""
    facts = known().get(language.strip().casefold())
    return str(facts["names"][0]) if facts else language


def _fact(language: str, name: str) -> Any:
    return known().get(code_of(language), {}).get(name)


def decimal_comma(language: str) -> bool:
    return bool(_fact(language, "comma"))


def local(number: str, language: str) -> str:
    return number.replace(".", ",") if decimal_comma(language) else number


def joined(sentences: Iterable[str], language: str) -> str:
    return ("" if _fact(language, "unspaced") else " ").join(filter(None, sentences))


def instruction(language: str, kind: str) -> str:
    """How to give a `number` or a `letter`; empty where we have no words for it in that language."""
    return str(_fact(language, kind) or "")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in known() if code in identifier.labels])
    return identifier


def is_other(reply: str, language: str) -> bool | None:
    """Whether the reply is in another language than this one; None where that cannot be told."""
    code, words = code_of(language), " ".join(re.sub(r"[\d!-&(-@\[-`{-~]", " ", reply[:2_000]).split())
    if len(words.encode(errors="replace")) < _LEAST_BYTES or code not in _identifier().labels:
        return None
    ranked = _identifier().rank(words)
    if ranked[0][0] == code:
        return False
    return True if ranked[0][1] >= _SURE and dict(ranked)[code] < _RULED_OUT else None
