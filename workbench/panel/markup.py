"""Markdown as HTML that can run and fetch nothing: tags, links and images stay as the text that was typed."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Longer texts are slow to parse where they are full of stray marks, and are shown as typed.
_LONGEST = 200_000
_MORE_THAN = re.compile(r">\s*[=\d]")


def direction(text: str) -> str:
    """By the majority of letters, since an Arabic sentence may well start with a Latin name."""
    kinds = [unicodedata.bidirectional(letter) for letter in text[:2000]]
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def _times_sign(state: StateInline, silent: bool) -> bool:
    """Markdown would show 2*3*4 as 234 with the 3 in italics."""
    before, here, after = (state.src[max(at, 0) : at + 1] for at in range(state.pos - 1, state.pos + 2))
    if here != "*" or not (before.isalnum() or before == ")") or not (after.isalnum() or after == "("):
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


def _quotation(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Markdown would show “> 5 mg” as a quotation of “5 mg”."""
    if _MORE_THAN.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line]):
        return False
    return blockquote(state, line, end, silent)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "breaks": True, "linkify": False})
    # Backslashes are kept, because in answers they are mostly part of a formula or a path.
    parser.disable(["link", "image", "autolink", "reference", "escape"])
    parser.inline.ruler.before("emphasis", "times_sign", _times_sign)
    parser.block.ruler.at("blockquote", _quotation, {"alt": ["paragraph", "blockquote", "list"]})
    return parser


def as_typed(text: str) -> str:
    """A text as HTML, with no Markdown read in it."""
    return f'<p dir="{direction(text)}" class="plain">{escape(text)}</p>'


def _hides_words(text: str, tokens: list[Token]) -> bool:
    """Markdown drops a row's extra cells, for one, and raters must see all that was said."""
    kept = "".join(token.content + "".join(token.info.split()[:1]) for token in tokens)
    letters = sum(map(str.isalnum, text))
    return sum(map(str.isalnum, kept)) < letters or not any(token.content.strip() for token in tokens)


def _numbered_as_typed(tokens: list[Token]) -> Iterator[Token]:
    """The steps 1, 3, 7 would be renumbered 1, 2, 3, so a list starts afresh wherever a number is skipped."""
    lists: dict[int, tuple[Token, int]] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            lists[token.level + 1] = token, int(token.attrs.get("start", 1))
        elif token.type == "list_item_open" and token.info:
            (opening, expected), number = lists[token.level], int(token.info)
            if number != expected:
                yield Token("ordered_list_close", "ol", -1)
                yield opening.copy(attrs=opening.attrs | {"start": number})
            lists[token.level] = opening, number + 1
        yield token


def to_html(text: str) -> str:
    """Markdown as HTML, or as typed where it is too long or rendering would hide words."""
    if len(text) > _LONGEST or _hides_words(text, tokens := _parser().parse(text)):
        return as_typed(text)
    opened = []
    for token in tokens:
        token.attrs.pop("style", None)
        if token.nesting > 0:
            opened.append(token)
        elif token.type == "inline":
            for block in opened:
                block.attrs["dir"] = direction(token.content)
            opened.clear()
    return str(_parser().renderer.render(list(_numbered_as_typed(tokens)), _parser().options, {}))
