"""Typesetting the report, and reading back what is attached to one. It needs no display."""

import base64
import hashlib
import io
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workbench import paths
from workbench.domain.message import Message
from workbench.report import messages
from workbench.report.blocks import Block, is_empty

_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
RESULTS, FINGERPRINTS = "results.csv", "fingerprints.json"


@dataclass(frozen=True)
class Pdf:
    data: bytes
    warnings: tuple[Message, ...] = ()


def printable(value: Any) -> Any:
    """Without the characters that no document can hold, and without blocks that have nothing in them."""
    if isinstance(value, str):
        return _UNPRINTABLE.sub(" ", value)
    if isinstance(value, dict):
        return {key: printable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [printable(item) for item in value if not is_empty(item)]
    return value


def _compiler(template: str) -> Any:
    import font_source_sans_pro
    import typst

    fonts = [font_source_sans_pro.font_directory]
    return typst.Compiler(str(paths.resource("report", template)), font_paths=fonts)


def _typesetter(document: Block) -> Callable[..., Any]:
    """Typesetting the same pages again with it costs little."""
    content = printable(document | {"logo": list(base64.b64decode(document["logo"]))})
    inputs, compiler = {"report": json.dumps(content, allow_nan=False)}, _compiler("report.typ")

    def typeset(attached: dict[str, str], **options: Any) -> Any:
        return compiler.compile(sys_inputs=inputs | attached, **options)

    return typeset


def page_digests(data: bytes) -> list[str]:
    """Of what each page draws. Notes and signatures that are laid over a page are no part of it."""
    from pypdf import PdfReader

    contents = (page.get_contents() for page in PdfReader(io.BytesIO(data)).pages)
    return [hashlib.sha256(b"" if each is None else each.get_data()).hexdigest() for each in contents]


def as_pdf(document: Block, results: str, fingerprints: dict[str, Any]) -> Pdf:
    """Sets the report as PDF/A, with the results table and the fingerprints attached."""
    import typst

    typeset, options, warnings = _typesetter(document), {"pdf_standards": "a-3b"}, []
    try:
        bare = typeset({}, **options)
    except typst.TypstError as error:
        # The archival standard refuses a character that no font has. Any other fault recurs below.
        missing = dict.fromkeys(re.findall(r'text [`"]+(.+?)[`"]+ could not be displayed', str(error)))
        warnings.append(messages.missing_font(tuple(missing)))
        bare, options = typeset({}), {}
    prints = json.dumps(fingerprints | {"pages": page_digests(bare)}, indent=1)
    return Pdf(typeset({RESULTS: results, FINGERPRINTS: prints}, **options), tuple(warnings))


def as_pictures(document: Block, pixels_per_inch: float) -> list[bytes]:
    """Each page of the report as a PNG."""
    pages = _typesetter(document)({}, format="png", ppi=pixels_per_inch)
    return pages if isinstance(pages, list) else [pages]


def chart_pictures(charts: list[Block]) -> list[bytes]:
    """Each as a PNG, at the `width` in points that it names."""
    if not charts:
        return []
    inputs = {"pictures": json.dumps(charts, allow_nan=False)}
    pages = _compiler("pictures.typ").compile(sys_inputs=inputs, format="png", ppi=200)
    return pages if isinstance(pages, list) else [pages]


def attachments(data: bytes) -> dict[str, bytes]:
    """The files attached to a PDF, by name."""
    from pypdf import PdfReader

    return {name: contents[0] for name, contents in PdfReader(io.BytesIO(data)).attachments.items()}
