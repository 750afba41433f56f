"""Showing and matching labels, however a file or a model spells them."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np

from workbench.domain.cached import cached_property

BLANK = "(blank)"
BLANKS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none", "<na>", "missing", "\\n", "?", ".", "-"}
    | {"--", "–", "—", "#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv"}
)
"""What stands for "no value" among numbers or dates, in lower case."""

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?", re.ASCII)
_WHOLE = re.compile(r"([+-]?)0*(\d+)(\.0*)?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"-?\d+,\d\d?", re.ASCII)
_TRUTH = {"true": "1", "yes": "1", "false": "0", "no": "0"}


def label_text(value: object) -> str:
    """How a value is shown as a label: `1.0` as `1`, text as typed."""
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, float | np.floating):
        number = float(str(value))
        if math.isfinite(number) and number.is_integer() and abs(number) < 2**53:
            return str(int(number))
    return str(value)


def label_key(value: object) -> str:
    """Equal for labels that mean the same: `1`, `1.0`, `"1"`, `TRUE` and `yes`; `Male` and ` male`."""
    text = " ".join(unicodedata.normalize("NFC", label_text(value)).split()).casefold()
    text = text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text
    if whole := _WHOLE.fullmatch(text):
        # Compared as digits, since long codes would collide as floats.
        return ("-" if whole[1] == "-" and whole[2] != "0" else "") + whole[2]
    if _NUMBER.fullmatch(text):
        return label_text(float(text))
    text = text.removesuffix(".") if text[-2:-1].isalpha() else text
    return _TRUTH.get(text, text)


def telling_apart(*columns: Iterable[object]) -> Callable[[object], str]:
    """`label_key`, except for the codes that one of these columns has in two forms: 250.1 and 250.10,
    01 and 1, or Aa and aa. Among whole numbers, 1.0 is still 1."""

    def written(value: object) -> str:
        text = label_text(value).strip()
        return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text

    texts = [set(map(written, column)) for column in columns]
    whole = all(_WHOLE.fullmatch(text) or not _NUMBER.fullmatch(text) for each in texts for text in each)

    def code(text: str) -> str:
        return text.partition(".")[0] if whole and _WHOLE.fullmatch(text) else text

    apart = set()
    for each in texts:
        forms = defaultdict(set)
        for text in each:
            forms[label_key(text)].add(code(text))
        for shared, alike in forms.items():
            numerals = sum(bool(_NUMBER.fullmatch(text)) and text[0] != "+" for text in alike)
            if numerals > 1 or (len(alike) > 1 and case_matters(shared, alike, len(forms))):
                apart.add(shared)

    def key(value: object) -> str:
        loose = label_key(value)
        return f"{loose} as {code(written(value))}" if loose in apart else loose

    return key


def case_matters(key: str, spellings: Collection[str], labels: int) -> bool:
    """True of codes such as `Aa` and `aa`, or `x7Kq` and `X7kq`. Among a few labels, `M` and `m` are one."""
    if _NUMBER.fullmatch(key) or (
        labels <= 12 and all(text in (text.lower(), text.upper()) for text in spellings)
    ):
        return False
    if key in ("no", "ok", "ja", "si", "sí") or len({" ".join(text.split()) for text in spellings}) == 1:
        return False
    irregular = [
        text
        for text in spellings
        if text not in (text.lower(), text.upper(), text.title(), text.capitalize())
    ]
    is_code = key.isalnum() and any(map(str.isdigit, key)) and not re.fullmatch(r"[^\W\d]{4,}\d+", key)
    return len(key) <= 2 or len(irregular) > 1 or is_code


def label_order(label: str) -> tuple[int, float, str]:
    """Sort key: numbers by size (2 before 10), then words, then blanks."""
    if label == BLANK:
        return 2, 0.0, ""
    number = label.removesuffix("%")
    number = number.replace(",", ".") if _DECIMAL_COMMA.fullmatch(number) else number
    if _NUMBER.fullmatch(number):
        return 0, float(number), label
    return 1, 0.0, label.casefold()


@dataclass(frozen=True, eq=False)
class Labels:
    """Labels as small integers, so that counting them is a `bincount`. A blank is -1."""

    codes: np.ndarray
    names: tuple[str, ...]
    counted: np.ndarray | None = None
    """The rows that `counts` covers. None: all."""

    @cached_property
    def counts(self) -> np.ndarray:
        codes = self.codes if self.counted is None else self.codes[self.counted]
        return np.bincount(codes + 1, minlength=len(self.names) + 1)[1:]

    def find(self, label: object) -> int | None:
        text, key = label_text(label), label_key(label)
        if text in self.names:
            return self.names.index(text)
        return next((code for code, name in enumerate(self.names) if label_key(name) == key), None)
