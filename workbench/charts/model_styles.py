"""One colour and one marker per model, everywhere. Colour is never the only signal."""

import math

from workbench.results.evaluation import ModelEntry

Outline = tuple[tuple[float, float], ...]

# Okabe and Ito's palette. Its yellow is darkened on white, and its black lightened on a dark ground.
_LIGHT = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#C98A00", "#3A9BD5", "#1B1F27", "#8A8400")
_DARK = ("#4FA8E0", "#F08A3C", "#2FC79B", "#E29BC2", "#E69F00", "#9AD4F5", "#F2F4F7", "#F0E442")
_SERIES = (
    ("#5B2C9E", "#8C510A", "#B0175F", "#26666E", "#5C7A0A", "#44475A"),
    ("#B99CF0", "#D8A964", "#F27DB2", "#7CC9D1", "#B4D65A", "#C5C8D8"),
)
_GREY = ("#7D8594", "#98A1B0")


def _polygon(corners: int, radius: float, turn: float = 0.0, dent: float = 1.0) -> Outline:
    def corner(place: int) -> tuple[float, float]:
        angle, reach = 2 * math.pi * (place + turn) / corners, radius * (dent if place % 2 else 1)
        return round(reach * math.sin(angle), 3), round(-reach * math.cos(angle), 3)

    return tuple(map(corner, range(corners)))


_MARKERS = (
    _polygon(20, 0.5),
    _polygon(4, 0.62, 0.5),
    _polygon(3, 0.66),
    _polygon(4, 0.64),
    _polygon(3, 0.66, 0.5),
    _polygon(10, 0.72, dent=0.5),
    _polygon(8, 0.72, dent=0.42),
    _polygon(3, 0.66, 0.25),
)


def colour(who: ModelEntry, dark: bool = False) -> str:
    """The model's colour in the light or the dark theme. Baselines are grey."""
    if who.series:
        return _SERIES[dark][who.place % len(_SERIES[dark])]
    return _GREY[dark] if who.baseline else (_DARK if dark else _LIGHT)[who.place % len(_LIGHT)]


def marker(who: ModelEntry) -> Outline:
    """Corners around (0, 0), about one unit across, with y pointing down."""
    # Past eight models the colours repeat, each time with another marker.
    return _MARKERS[0 if who.baseline else (who.place + who.place // len(_LIGHT)) % len(_MARKERS)]
