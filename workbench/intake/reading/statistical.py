"""Reading SPSS, Stata and SAS files, which declare labels, missing values and sometimes a weight.

A labelled column keeps its codes, which is what most models were trained on. Its labels go in
`Table.written`, from which outcomes and groups take their names.
"""

import io
import re
import struct
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.domain.column_type import LABELLED, ColumnType
from workbench.domain.labels import label_key, label_text
from workbench.domain.message import Message
from workbench.domain.table import Kind
from workbench.intake.reading import limits
from workbench.intake.reading.frames import conform
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import statistical as messages
from workbench.intake.reading.numerals import LARGEST_EXACT

SUFFIXES = (".sav", ".zsav", ".dta", ".sas7bdat", ".xpt")
_PROGRAMS = {"sav": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}
_STARTS = {
    "sav": rb"\$FL[23]",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
_MOST_PARTLY_LABELLED = 12


def format_of(data: bytes, suffix: str) -> str | None:
    """Told from the contents, as other formats are."""
    if data.startswith(b"**COMPRESSED**"):
        raise Unreadable(messages.sas_cport())
    if data[8:17] == b"ENCRYPTED":
        raise Unreadable(messages.encrypted())
    found = next((form for form, start in _STARTS.items() if re.match(start, data)), None)
    if found is None and suffix in SUFFIXES and (b"\0" in data[:999] or data.startswith(b"\x80")):
        raise Unreadable(messages.not_statistical(suffix))
    return found


def read_statistical(
    data: bytes, form: str, path: Path, encoding: str | None, notes: list[Message]
) -> tuple[dict[str, tuple[pd.Series, Kind]], dict[str, pd.Series], dict[str, ColumnType]]:
    """The columns, `Table.written` and `Table.types`."""
    frame, about = _load(data, form, encoding, notes)
    labels = about.variable_value_labels or _from_catalogue(path, form, about, notes)
    columns, written = {}, {}
    for name, values in frame.items():
        if pd.api.types.infer_dtype(values, skipna=True) == "string":
            values = values.astype("str").str.strip().replace("", None)
        elif values.dtype.kind == "f" and ((values % 1 == 0) & (values.abs() < LARGEST_EXACT)).all():
            values = values.astype("int64")
        read, _ = columns[name] = conform(name, values, path.absolute().parent, notes)
        if read.dtype.kind in "iuf" and (names := _names(read, labels.get(name, {}))):
            written[name] = read.map(names).astype("str").astype("category")
            if written[name].count() == read.count():
                columns[name] = read, "category"
    if written:
        notes.append(messages.labels_used(list(written)))
    if (weight := _weight(data, form, about)) in columns:
        notes.append(messages.declared_weight(weight))
    return columns, written, dict.fromkeys(written, LABELLED)


def _load(data: bytes, form: str, encoding: str | None, notes: list[Message]) -> tuple[pd.DataFrame, Any]:
    import pyreadstat

    read = getattr(pyreadstat, f"read_{form}")
    try:
        _, declared = read(io.BytesIO(data), metadataonly=True, encoding=encoding)
        limits.check_shape(declared.number_rows or 0, declared.number_columns)
        # The library makes blanks of declared missing values, in every one of these formats.
        frame, about = read(io.BytesIO(data), encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        if not isinstance(error, UnicodeError) and not re.search("encoding|character set", str(error)):
            raise Unreadable(messages.damaged(_PROGRAMS[form])) from error
        if encoding:
            raise Unreadable(messages.unknown_letters(_PROGRAMS[form])) from error
        notes.append(messages.read_as_western())
        return _load(data, form, "WINDOWS-1252", notes)
    if form == "xport" and len(re.findall(rb"HEADER RECORD\*{7}MEMB", data)) > 1:
        raise Unreadable(messages.several_tables())
    short = len(frame) < (declared.number_rows or 0) or (form == "xport" and _ends_early(data, frame, about))
    if short or not all(isinstance(name, str) for name in frame.columns):
        raise Unreadable(messages.damaged(_PROGRAMS[form]))
    if frame.empty:
        raise Unreadable(messages.no_cases())
    return frame, about


def _ends_early(data: bytes, frame: pd.DataFrame, about: Any) -> bool:
    """A transport file has whole lines of 80 bytes, filled up with spaces. Only version 8 counts its rows."""
    width, header = sum(about.variable_storage_width.values()), data.find(b"HEADER RECORD*******OBS")
    count = data[header + 48 : header + 63].strip()
    if count.isdigit() and header + 80 + int(count) * width > len(data):
        return True
    rest = data[header + 80 + len(frame) * width :]
    # Some programs fill up with zero bytes, but so begins a row whose first number is 0.
    starts = range(header + 80, len(data) - len(rest), max(width, 1))[-1_000:]
    zeros = rest[:1] == b"\0" and any(data.startswith(rest, start) for start in starts)
    return bool(len(data) % 80 or (len(rest) < width and (len(rest) >= 80 or zeros or rest.strip(b" \0"))))


def _from_catalogue(path: Path, form: str, about: Any, notes: list[Message]) -> dict[str, dict[Any, str]]:
    """SAS keeps value labels in a file of their own."""
    import pyreadstat

    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    if _PROGRAMS[form] != "SAS" or not (found := next(filter(Path.is_file, beside), None)):
        return {}
    try:
        formats = pyreadstat.read_sas7bcat(io.BytesIO(found.read_bytes()))[1].value_labels
    except (OSError, ValueError, pyreadstat.ReadstatError, pyreadstat.PyreadstatError):
        notes.append(messages.catalogue_unreadable(found.name))
        return {}
    return {name: formats.get(own, {}) for name, own in about.variable_to_label.items()}


def _names(read: pd.Series, labels: dict[Any, str]) -> dict[Any, str]:
    """None for a quantity with a few labelled values, such as 90 for "90 or older"."""
    codes = read.dropna().unique().tolist() if labels else []
    names = {code: labels[code].strip() for code in codes if labels.get(code, "").strip()}
    if len(names) < len(codes) > _MOST_PARTLY_LABELLED:
        return {}
    # Two codes stay two, whatever they are called.
    uses = Counter(label_key(names.get(code, code)) for code in codes)
    # Elsewhere "Yes" is 1, so with 0 for "Yes" and 1 for "No" a model's 1 could not be told from its "Yes".
    own = {label_key(code): label_key(names.get(code, code)) for code in codes}
    crossed = own.keys() == uses.keys() and any(code != name for code, name in own.items())
    return {
        code: f"{name} ({label_text(code)})" if crossed or uses[label_key(name)] > 1 else name
        for code, name in names.items()
    }


def _weight(data: bytes, form: str, about: Any) -> str:
    """The column of SPSS's WEIGHT BY or Stata's svyset, neither of which the library reports."""
    if form == "dta" and (at := data.find(b"_svy_wvar\0")) >= 0:
        at += 129 if re.search(rb"<release>1(1[89]|2)", data[:60]) else 33
        return data[at : at + 129].partition(b"\0")[0].decode(errors="replace")
    if form != "sav":
        return ""
    order = "<" if data[64] else ">"
    at, numeric = 176, []
    try:
        # The header counts records, of which a text has several and a number has one.
        for _ in range(struct.unpack_from(f"{order}i", data, 76)[0]):
            _, width, labelled, missing = struct.unpack_from(f"{order}4i", data, at)
            numeric.append(width == 0)
            at += 32
            if labelled:
                at += 4 + int(np.ceil(struct.unpack_from(f"{order}I", data, at)[0] / 4)) * 4
            at += 8 * abs(missing)
        numbers = [name for name, kind in about.readstat_variable_types.items() if kind != "string"]
        return str(numbers[sum(numeric) - 1]) if numeric[-1] else ""
    except (struct.error, IndexError):
        return ""
