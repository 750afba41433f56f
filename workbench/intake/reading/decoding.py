"""Turning text in any usual encoding into UTF-8."""

import codecs
import re

import charset_normalizer
import pyarrow as pa

from workbench.domain.errors import Question
from workbench.domain.wording import quoted, shortened
from workbench.intake.reading.file_format import SAVE_AS
from workbench.intake.reading.limits import Unreadable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LATIN = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "mac_roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}
_OTHER = {
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "koi8_r": "Cyrillic (KOI8)",
    "euc_jp": "Japanese (EUC)",
}
_NAMES = _LATIN | _OTHER
# Latin code pages all decode into letters; only the right one gives the letters of a single language.
_ALPHABETS = {
    "cp1252": ("äöüßé", "àâçéèêëîïôùûüœ", "áéíóúñüç", "áàâãçéêíóôõú", "àèéìòù", "åäöæøé"),
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    "cp1254": ("çğıöşüâî\u0307",),
}
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff @\[-`{-~]{0,200}")
_ODD_IN_WORD = re.compile(r"[a-zA-Z][^\x00-\x7fÀ-ÿœŒ’‘´–—…\xa0\xad°·][a-zA-Z]|[a-z][À-ÞŠŽŸ]|[ƒˆ‡†‰¹¥¤¦¨¯¸]")


def to_utf8(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    encoding = encoding or next((name for mark, name in _MARKS if data.startswith(mark)), _wide(data))
    if encoding:
        data = _recoded(data, encoding)
    start = data[:8192]
    if len(_CONTROL.findall(start)) > len(start) / 50 or not start.strip(b"\0"):
        raise Unreadable("it holds neither text nor a kind of table that can be opened. " + SAVE_AS)
    if not encoding and not _is_utf8(data):
        sample = _foreign_words(data)
        encoding = _detected(data, sample)
        data = _recoded(data, encoding)
        notes.append(
            f"The text was read as {_NAMES[encoding]} ({encoding}), as in {_preview(sample, encoding)}."
        )
    if b"\0" in data:
        data = data.replace(b"\0", b"")
        notes.append("Invisible zero bytes, which are padding or a sign of damage, were removed.")
    # 0x1A is the end-of-file mark of old exports.
    return data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")


def _wide(data: bytes) -> str | None:
    """UTF-16 without its mark shows as a zero in every other byte."""
    even, odd = data[:4000:2].count(0), data[1:4000:2].count(0)
    if max(even, odd) > min(len(data), 4000) / 5 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_utf8(data: bytes) -> bool:
    try:
        as_one_value(data).cast(pa.large_string())
    except pa.ArrowInvalid:
        return False
    return True


def as_one_value(data: bytes | memoryview) -> pa.Array:
    """The bytes as an Arrow array, uncopied, so that they can be scanned without holding the GIL."""
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(data)])


def _recoded(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except LookupError:
        raise Unreadable(f"{quoted(encoding)} is not a known encoding. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Unreadable(
            f"line {line:,} is not {encoding} text. Choose another encoding, or save the file again as UTF-8."
        ) from None


def _foreign_words(data: bytes) -> bytes:
    words: dict[bytes, None] = {}
    for start in range(0, len(data), 1 << 20):
        piece = data[start : data.find(b"\n", start + (1 << 20)) + 1 or len(data)]
        for line in [] if piece.isascii() else piece.splitlines()[bool(start) :]:
            if not line.isascii():
                words.update(dict.fromkeys(word for word in _FOREIGN_WORD.findall(line) if len(word) < 200))
            if len(words) > 500:
                return b"\n".join(words)
    return b"\n".join(words) or data[:2000]


def _detected(data: bytes, sample: bytes) -> str:
    as_utf8 = sample.decode("utf-8", "replace")
    if len(re.findall("[^\0-\x7f\ufffd]", as_utf8)) > 2 * as_utf8.count("\ufffd"):
        _recoded(
            data, "utf-8"
        )  # Mostly UTF-8: any other reading would garble the rest, so name the bad line.
    readings = {name: text for name in _NAMES if (text := _tried(sample, name))}
    runs = re.findall(rb"[\x80-\xff]+", sample)
    is_latin = sum(len(run) for run in runs if len(run) > 2) < sum(map(len, runs)) / 3
    if is_latin:
        fitting = [name for name in _ALPHABETS if name in readings and _one_language(readings[name], name)]
        is_odd = "cp1252" not in readings or _ODD_IN_WORD.search(readings["cp1252"])
        if not is_odd and ("cp1252" in fitting or not fitting):
            return "cp1252"
    else:
        matches = charset_normalizer.from_bytes(
            sample, cp_isolation=[name for name in _OTHER if name in readings]
        )
        fitting = [match.encoding for match in matches if match.encoding in readings]
        # The detector needs a few sentences; on less, its first choice is often wrong.
        if fitting and sum(map(len, runs)) >= 300 and matches[0].coherence > 0.2:
            return fitting[0]
    choices: dict[str, str] = {}
    for name in [*fitting, *(_NAMES if is_latin else _OTHER | _LATIN)]:
        if name in readings:
            choices.setdefault(_preview(sample, name), name)
    raise Question(
        "The file does not say which alphabet it is written in. Which of these reads correctly?",
        "encoding",
        [(name, f"{preview} ({_NAMES[name]})") for preview, name in choices.items()][:8],
    )


def _tried(sample: bytes, encoding: str) -> str | None:
    try:
        return sample.decode(encoding)
    except UnicodeError:
        return None


def _one_language(text: str, encoding: str) -> bool:
    letters = {letter for letter in text.lower() if letter.isalpha() and not letter.isascii()} - set("µºª")
    return any(letters <= set(alphabet) for alphabet in _ALPHABETS[encoding])


def _preview(sample: bytes, encoding: str) -> str:
    return quoted(shortened(", ".join(sample.decode(encoding, "replace").split("\n")[:4]), 40))
