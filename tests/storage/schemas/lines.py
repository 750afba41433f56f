"""A pydantic model's JSON as sorted lines, one for each field, in which no class's name appears."""

import json
from collections import deque

_WORDS = {"title", "description", "default", "discriminator"}


def schema_lines(models):
    """`models` are by the name that each is stored under. One met twice is described at its first place."""
    lines, places, definitions, waiting = [], {}, {}, deque()

    def kind(schema, path):
        schema = {key: value for key, value in schema.items() if key not in _WORDS}
        if "$ref" in schema:
            schema = definitions[schema["$ref"].rpartition("/")[2]]
        if "properties" in schema:
            key, tag = json.dumps(schema["properties"]), schema["properties"].get("rule", {}).get("const")
            name = "message" if {"public", "full"} <= schema["properties"].keys() else None
            if key not in places:
                places[key] = name or (f"{path}({tag})" if tag else path)
                waiting.append((places[key], schema))
            return f"<{places[key]}>"
        if options := schema.get("anyOf") or schema.get("oneOf"):
            return " | ".join(sorted({kind(each, path) for each in options}))
        parts = [schema.pop("type", "any")]
        for key, value in sorted(schema.items()):
            if key in ("items", "additionalProperties") and isinstance(value, dict):
                parts.append(f"of ({kind(value, f'{path}[]')})")
            elif key == "prefixItems":
                parts.append(f"({', '.join(kind(each, f'{path}[]') for each in value)})")
            else:
                parts.append(f"{key}={json.dumps(sorted(value, key=str) if key == 'enum' else value)}")
        return " ".join(parts)

    for name, model in models.items():
        whole = model.model_json_schema()
        definitions |= whole.pop("$defs", {})
        kind(whole, name)
    while waiting:
        path, schema = waiting.popleft()
        for name, field in sorted(schema["properties"].items()):
            text, default = kind(field, f"{path}.{name}"), field.get("default")
            # A default is part of the format, since the keys of stored answers leave defaults out.
            usual = "default" if "<" in text and default is not None else json.dumps(default)
            if "default" not in field:
                usual = "empty"
            lines.append(f"{path}.{name}: {text}" + f" = {usual}" * (name not in schema.get("required", ())))
    return sorted(lines)
