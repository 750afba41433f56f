// The type and colours that every page shares.

#let ink = rgb("#1B2230")
#let quiet = rgb("#5C6575")
#let faint = rgb("#DFE3E9")
#let accent = rgb("#0B66AD")
#let levels = (
  good: (rgb("#146C43"), rgb("#E1F4E9")),
  problem: (rgb("#B3261E"), rgb("#FCE6E4")),
  caution: (rgb("#7A5600"), rgb("#FDF0CE")),
  note: (quiet, rgb("#EEF0F4")),
)
#let small(body) = text(size: 8pt, fill: quiet, body)

#let styled(body) = {
  set text(
    // The first comes with the program. The rest, and then any that the system has, are for other scripts.
    font: ("Source Sans Pro", "Noto Sans", "Segoe UI", "Arial", "DejaVu Sans", "Libertinus Serif"),
    size: 10pt,
    fill: ink,
    lang: "en",
    // A hyphen at the end of a piece of a long word would overlap the next piece.
    overhang: false,
    // Otherwise some fonts join "<=" or "->" into one sign, and users' labels change.
    features: (calt: 0, liga: 0),
  )
  set par(leading: 0.58em, spacing: 0.9em)
  set list(spacing: 0.7em)
  body
}
