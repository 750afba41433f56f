"""A rater's packet as one HTML file that works offline and can fetch nothing."""

import base64
import hashlib
import html
import json
import re
import tomllib
from string import Template
from typing import Any

from workbench.domain.rating.packet import Packet, PacketItem, Shown
from workbench.domain.rating.rubric import Rubric, RubricQuestion
from workbench.panel.markup import direction, to_html
from workbench.paths import resource

_SCRIPTS = ("history.js", "ledger.js", "drawing.js", "page.js", "input.js")


def as_html(packet: Packet) -> bytes:
    """The packet as one web page that needs no network."""
    script = "\n".join(map(_part, _SCRIPTS))
    style = _colours() + _part("page.css")
    # The browser itself then refuses any other script, and every address.
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    content = json.dumps(_content(packet), ensure_ascii=False).replace("<", "\\u003c")
    page = Template(_part("page.html")).substitute(
        policy=policy, title=html.escape(packet.title), style=style, script=script, packet=content
    )
    return page.encode("utf-8", "replace")


def _part(name: str) -> str:
    return resource("packet", name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _colours() -> str:
    themes = tomllib.loads(resource("themes", "colours.toml").read_text(encoding="utf-8"))

    def rule(name: str) -> str:
        colours = " ".join(f"--{key}: {value};" for key, value in themes[name].items())
        return f":root {{ color-scheme: {name}; {colours} }}"

    light, dark = rule("light"), rule("dark")
    return f"{light}\n@media (prefers-color-scheme: dark) {{ {dark} }}\n"


def _content(packet: Packet) -> dict[str, Any]:
    name = re.sub(r'[\x00-\x1f\\/:*?"<>|]+', " ", f"Ratings - {packet.title[:60]} - {packet.rater_name[:40]}")
    return {
        **packet.model_dump(mode="json", include={"panel", "title", "rater", "rater_name", "entries"}),
        "file_name": f"{' '.join(name.split())}.json",
        "guidance": _prose(packet.rubric.guidance),
        "reason": packet.rubric.reason and packet.rubric.reason.key,
        "questions": [_question(question) for question in packet.rubric.questions],
        "items": [_item(item, packet.rubric) for item in packet.items],
    }


def _prose(text: str) -> dict[str, str]:
    return {"text": text, "html": to_html(text), "dir": direction(text)}


def _question(question: RubricQuestion) -> dict[str, Any]:
    own_digits = question.kind == "scale" and all(re.fullmatch("[0-9]", value) for value in question.values)
    options = [
        {
            "value": option.value,
            "title": option.title,
            "description": option.description,
            "critical": option.critical,
            "key": option.value if own_digits else str(place % 10) if place <= 10 else "",
        }
        for place, option in enumerate(question.options, 1)
    ]
    return {
        "key": question.key,
        "title": question.title,
        "wording": question.wording,
        "guidance": question.guidance,
        "typed": question.typed,
        "options": options,
    }


def _item(item: PacketItem, rubric: Rubric) -> dict[str, Any]:
    return {
        "id": item.id,
        "fields": [_field(field) for field in item.fields],
        "answers": [_prose(answer) for answer in item.answers],
        "asked": [question.key for question in rubric.asked(len(item.answers))],
    }


def _field(field: Shown) -> dict[str, Any]:
    form = "png" if field.image.startswith("iVBOR") else "jpeg"
    return {
        "name": field.name,
        "kind": field.kind,
        "text": _prose(field.text) if field.kind == "text" else field.text,
        "turns": [{"speaker": turn.speaker, "text": _prose(turn.text)} for turn in field.turns],
        "image": f"data:image/{form};base64,{field.image}" if field.image else "",
    }
