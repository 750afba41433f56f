"""Telling a comment typed outside its box from a rater's keys. The page is given the same pattern."""

import re
from typing import Generic, TypeVar

T = TypeVar("T")

KEY_LETTERS = "sftcyn"
"""Any other letter shows that the rater is writing."""
PAUSE, PAUSE_AFTER_DIGIT = 1.0, 0.3
"""Seconds that end a run of keys. The second parts a rating from a comment that follows it at once."""
OPENING = r"(?:^\d{1,4}(?:(?:st)?\W{1,2}[a-z0-9]{0,4}|n(?=d)|t(?=h))?|[sftc][a-z]{0,3}|[yn](?=[aeiou])|).$"
"""The end of a run that may be the start of a sentence, as in "2 tablets", "2nd", "stop" and "not"."""


class KeyRun(Generic[T]):
    """The keys pressed since the last pause, each with how things stood before it."""

    def __init__(self) -> None:
        self._keys: list[tuple[str, float, T]] = []

    def end(self) -> None:
        self._keys.clear()

    def press(self, text: str, at: float, before: T) -> tuple[str, T] | None:
        """Once it is plainly prose: what has been written, and how things stood before that."""
        if self._keys:
            last, then, _ = self._keys[-1]
            if at - then > (PAUSE_AFTER_DIGIT if last.isdecimal() and text.isalpha() else PAUSE):
                self.end()
        self._keys.append((text, at, before))
        if not text.isalpha() or text.lower() in KEY_LETTERS:
            return None
        found = re.search(OPENING, "".join(key.lower()[0] for key, _, _ in self._keys))
        written = self._keys[found.start() if found else -1 :]
        self.end()
        return "".join(key for key, _, _ in written), written[0][2]
