"""Writes the snapshots of the formats that are not yet released: `python -m tests.storage.schemas`."""

import sys

from tests.storage.schemas.current import FOLDER, RELEASED, current_schemas

refused = []
for name, text in current_schemas().items():
    if not (RELEASED / name).exists():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
    elif (RELEASED / name).read_text(encoding="utf-8") != text:
        refused.append(f"{name} is released. Give that file a new format number, and keep reading the old.")
sys.exit("\n".join(refused) or None)
