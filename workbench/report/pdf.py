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
from workbench.report.blocks import Block

_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
RESULTS, FINGERPRINTS = "results.csv", "fingerprints.json"


@dataclass(frozen=True)
class Pdf:
    data: bytes
    warnings: tuple[Message, ...] = ()


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return _UNPRINTABLE.sub(" ", value)
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    return [_printable(item) for item in value] if isinstance(value, list | tuple) else value


def _typesetter(document: Block) -> Callable[..., Any]:
    """Typesetting the same pages again with it costs little."""
    import typst

    kept = {
        part: [block for block in document[part] if block.get("items", True)] for part in ("first", "blocks")
    }
    content = json.dumps(
        _printable(document | kept | {"logo": list(base64.b64decode(document["logo"]))}), allow_nan=False
    )
    compiler = typst.Compiler(str(paths.resource("report", "report.typ")))

    def typeset(attached: dict[str, str], **options: Any) -> Any:
        return compiler.compile(sys_inputs={"report": content, **attached}, **options)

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


def attachments(data: bytes) -> dict[str, bytes]:
    """The files attached to a PDF, by name."""
    from pypdf import PdfReader

    return {name: contents[0] for name, contents in PdfReader(io.BytesIO(data)).attachments.items()}
