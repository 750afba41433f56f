"""Reading numbers however they are spelled: 1,234.5 or 1.234,5, 12%, $3, (40.00)."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.domain.labels import BLANKS
from workbench.intake.reading.grid import TEXT, bytes_of, lengths_of, matching, text_array

Mark = Literal[".", ","]

LARGEST_EXACT = 2**53

_CURRENCY = r"(?:(?:US|R|A|C)?\$|[€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|zł|kr\.?|Kč)"
_POWER = r"(?:[eE][+-]?\d{1,3})?"
_POINT = (
    r"(?:(?:\d+\.?\d*|\.\d+)"
    + _POWER
    + r"|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3}|(?:[ ']\d{3})+)(?:\.\d*)?)"
)
_COMMA = r"(?:\d+(?:,\d+)?" + _POWER + r"|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[ ']\d{3})+)(?:,\d+)?)"
_DIGITS = f"(?:{_POINT}|{_COMMA})"
_AMOUNT = f"(?:{_CURRENCY} ?[+-]?{_DIGITS}|{_DIGITS}(?: ?(?:%|{_CURRENCY}))?)"
_NUMBER = f"(?:[+-]?(?:{_AMOUNT}|(?i:inf|infinity))|\\({_AMOUNT}\\)|{_DIGITS}-)"
_ONE_NUMBER = re.compile(_NUMBER, re.ASCII)
_CODE = r"^0\d+$|^0\d+[.,]\d+[.,]|^0\d\d+\.\d+$"
_PLAIN_SIGNS = str.maketrans("−’", "-'")


def _plain(text: str) -> str:
    # Not NFKC as a whole, which would turn 10² into 102.
    return "".join(
        unicodedata.normalize("NFKC", letter)
        if letter.isspace() or "\uff01" <= letter <= "\uff5e"
        else letter
        for letter in text.translate(_PLAIN_SIGNS)
    )


def looks_like_number(cell: str) -> bool:
    return len(cell) < 400 and bool(_ONE_NUMBER.fullmatch(cell if cell.isascii() else _plain(cell)))


def is_blank(texts: pa.Array) -> np.ndarray:
    return np.asarray(pc.is_in(pc.ascii_lower(texts), pa.array(sorted(BLANKS), TEXT)))


def read_plain(texts: pa.ChunkedArray) -> np.ndarray | None:
    """The fast way, for a column that is all numbers as a program writes them. Otherwise None."""
    for target in (pa.int64(), pa.float64()):
        try:
            # A cast that fails is slow, so it is tried on a few values first.
            _numbers_in(texts[:50].combine_chunks(), target)
            numbers = np.concatenate([_numbers_in(piece, target) for piece in texts.chunks])
        except pa.ArrowInvalid:
            continue
        except _NotPlain:
            return None
        if numbers.dtype == float:
            signed = target == pa.float64() and pc.any(pc.starts_with(texts[:50], "+")).as_py()
            if (
                signed
                or np.fmax.reduce(numbers) >= LARGEST_EXACT
                or np.fmin.reduce(numbers) <= -LARGEST_EXACT
            ):
                return None
        return numbers
    return None


class _NotPlain(Exception):
    """Arrow reads it as a number, but it is a word such as "nan", or a code such as 007 or 0x1F."""


def _numbers_in(texts: pa.Array, target: pa.DataType) -> np.ndarray:
    letters, bounds = bytes_of(texts)
    sizes = np.diff(bounds)
    if blanks := len(sizes) - np.count_nonzero(sizes):
        texts = pc.if_else(pa.array(sizes == 0), None, texts)
    numbers = texts.cast(target).to_numpy(zero_copy_only=False)
    if np.count_nonzero(np.isfinite(numbers)) + blanks < len(numbers):
        raise _NotPlain
    if len(letters) and (zeros := (letters.take(bounds[:-1], mode="clip") == ord("0")) & (sizes > 1)).any():
        second = letters[1:].take(bounds[:-1], mode="clip")
        if (zeros & (second >= ord("0")) & (second | 0x20 != ord("e"))).any():
            raise _NotPlain
    return numbers


def read_plain_commas(texts: pa.ChunkedArray) -> np.ndarray | None:
    """The fast way for decimal commas, where the first values prove them and no point contradicts them."""
    start = NumberTexts.of(texts[:200].combine_chunks())
    if start.marks != {","} or start.has_codes or pc.any(pc.match_substring(texts, ".")).as_py():
        return None
    return read_plain(pc.replace_substring(texts, ",", "."))


def marks_shown(texts: pa.Array | pa.ChunkedArray) -> set[Mark]:
    """The decimal marks that these values prove."""
    return NumberTexts.of(pc.unique(texts).drop_null()).marks


@dataclass(frozen=True)
class NumberTexts:
    """Distinct texts, sorted into the ways they can be read as numbers."""

    texts: pa.Array
    digits: pa.Array
    by_point: np.ndarray
    by_comma: np.ndarray
    is_number: np.ndarray

    @classmethod
    def of(cls, texts: pa.Array) -> "NumberTexts":
        texts = texts.cast(TEXT)
        for space in "\xa0\u202f":
            texts = pc.replace_substring(texts, space, " ")
        odd = pa.array(matching(texts, "[−’\u2000-\u200a\u3000\uff01-\uff5e]") & (lengths_of(texts) < 200))
        if odd.true_count:
            texts = pc.replace_with_mask(
                texts, odd, text_array([_plain(t) for t in texts.filter(odd).to_pylist()])
            )
        is_number = matching(texts, f"^{_NUMBER}$")
        digits = pc.replace_substring(pc.if_else(pa.array(is_number), texts, pa.scalar("", TEXT)), "kr.", "")
        digits = pc.utf8_trim(digits, " +-()%$€£¥₹₩₽₺₪฿USRACDEGBPHFJzłkrKč")
        # Trimming by letter would also take the ends off "INF" and "INFINITY".
        endless = matching(texts, "(?i)^[+-]?inf") & is_number
        digits = pc.if_else(pa.array(endless), pa.scalar("inf", TEXT), pc.utf8_ltrim(digits, "Y +-"))
        digits = pc.utf8_rtrim(digits, "JPY ")
        by_point, by_comma = (matching(digits, f"^{way}$") | endless for way in (_POINT, _COMMA))
        return cls(texts, digits, by_point, by_comma, by_point | by_comma)

    @property
    def marks(self) -> set[Mark]:
        point: set[Mark] = {"."} if (self.by_point & ~self.by_comma).any() else set()
        return point | {","} if (self.by_comma & ~self.by_point).any() else point

    @property
    def doubtful(self) -> np.ndarray:
        """Values such as 1,234, whose size depends on the decimal mark."""
        return self.by_point & self.by_comma & matching(self.digits, "[.,]")

    @property
    def has_codes(self) -> bool:
        """Whether the digits identify rather than count: 00123, or (1), (2), (3)."""
        return bool(
            matching(self.texts, _CODE).any() or matching(self.texts, r"^\(\d+\)$")[self.is_number].all()
        )

    @property
    def currencies(self) -> list[str]:
        found = pc.extract_regex(self.texts.filter(pa.array(self.is_number)), f"(?P<sign>{_CURRENCY})")
        return sorted(pc.unique(found.drop_null().field("sign")).to_pylist())

    @property
    def percent(self) -> np.ndarray:
        return np.asarray(pc.match_substring(self.texts, "%")) & self.is_number

    def standard(self, mark: Mark) -> pa.Array:
        """Each number as a program would write it, and null for the rest. `mark` settles doubtful ones."""
        commas = self.by_comma & (~self.by_point | (mark == ","))
        as_comma = pc.replace_substring(pc.replace_substring(self.digits, ".", ""), ",", ".")
        digits = pc.if_else(pa.array(commas), as_comma, pc.replace_substring(self.digits, ",", ""))
        digits = pc.replace_substring(pc.replace_substring(digits, " ", ""), "'", "")
        negative = matching(self.texts, r"^\(|^[^0-9]*-|-$")
        # Moving the point in the text gives exactly 0.07 for 7%, which dividing does not always.
        percent = self.percent & ~matching(digits, "[eE]")
        sign, power = (
            pc.if_else(pa.array(where), text, "").cast(TEXT)
            for where, text in ((negative, "-"), (percent, "e-2"))
        )
        joined = pc.binary_join_element_wise(sign, digits, power, pa.scalar("", TEXT))
        return pc.if_else(pa.array(self.is_number & (percent | ~self.percent)), joined, None)

    def floats(self, mark: Mark) -> np.ndarray:
        return self.standard(mark).cast(pa.float64()).to_numpy(zero_copy_only=False)


def read_loosely(texts: pa.ChunkedArray) -> np.ndarray:
    """Floats by the likeliest reading, with NaN for whatever is not a number."""
    coded = texts.combine_chunks().dictionary_encode()
    spelled = NumberTexts.of(coded.dictionary)
    return spelled.floats("," if spelled.marks == {","} else ".")[np.asarray(coded.indices)]
