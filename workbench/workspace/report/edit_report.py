"""The reviewer's choices for the report. Each `with_` function returns new settings."""

import base64
import io
import uuid
from datetime import date
from pathlib import Path
from typing import Any

from workbench.domain.errors import InputError
from workbench.domain.finding import Finding
from workbench.domain.response import Response
from workbench.domain.review_settings import NO_DEPLOYMENT, Pin, deployments
from workbench.domain.setup import Setup
from workbench.workspace.report import messages

_LOGO_PIXELS = 600, 240


def decisions(setup: Setup) -> list[str]:
    """The decisions that a reviewer can record."""
    return [*(each for spec in setup.models for each in deployments(spec.name)), *NO_DEPLOYMENT]


def with_layout(setup: Setup, **changes: Any) -> Setup:
    """`changes` are fields of the report's layout."""
    return setup.with_review(layout=setup.review.layout.but(**changes))


def with_listed(setup: Setup, field: str, key: str, on: bool) -> Setup:
    """`field` is left_out or appendices."""
    others = (each for each in getattr(setup.review.layout, field) if each != key)
    return with_layout(setup, **{field: (*others, *[key] * on)})


def with_pin(setup: Setup, new: Pin | None, old: Pin | None = None) -> Setup:
    """Pins a view to the report, in the place of `old` if given. With no new one, `old` is removed."""
    pins = setup.review.layout.pins
    changed = [new if each == old else each for each in pins] if old in pins else [*pins, new]
    return with_layout(setup, pins=tuple(filter(None, changed)))


def response_to(setup: Setup, finding: Finding | None) -> Response:
    """The one that was given, or a blank one. With no finding, a blank finding of the reviewer's."""
    if finding is None:
        return Response(key=uuid.uuid4().hex, raised_on=date.today())
    blank = Response(key=finding.key, topic=finding.topic, model=finding.model, raised_on=date.today())
    return next((each for each in setup.review.responses if each.key == finding.key), blank)


def with_response(setup: Setup, response: Response) -> Setup:
    """One that says nothing is not kept."""
    if not (response.finding or response.text or response.owner or response.due or response.closed):
        return without_response(setup, response.key)
    kept = {each.key: each for each in (*setup.review.responses, response)}
    return setup.with_review(responses=tuple(kept.values()))


def without_response(setup: Setup, key: str) -> Setup:
    return setup.with_review(responses=tuple(each for each in setup.review.responses if each.key != key))


def own_finding(typed: str) -> str:
    if not typed.strip():
        raise InputError(messages.empty_finding())
    return typed.strip()


def read_logo(path: Path) -> str:
    """A picture file as a small PNG in base 64, without its metadata."""
    from PIL import Image, ImageOps

    data = io.BytesIO()
    try:
        with Image.open(path) as image:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(messages.unreadable_logo(path.name)) from error
    upright.thumbnail(_LOGO_PIXELS)
    upright.info.clear()
    upright.save(data, "PNG")
    return base64.b64encode(data.getvalue()).decode()


def parse_day(text: str) -> date | None:
    """A typed date, or None for a blank."""
    try:
        return date.fromisoformat(text.strip()) if text.strip() else None
    except ValueError:
        raise InputError(messages.unreadable_date(text)) from None
