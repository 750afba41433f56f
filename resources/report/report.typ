// The report's look. Its content arrives as JSON strings, which Typst never reads as markup.

#import "charts.typ": dots, heat, lines
#import "overview.typ": concerns, scoreboard
#import "style.typ": accent, faint, levels, quiet, small, styled
#import "words.typ": breakable

#let report = json(bytes(sys.inputs.report))

#set document(title: report.title)
#show: styled
#set page(
  paper: report.paper,
  margin: (x: 2.1cm, top: 1.7cm, bottom: 2cm),
  footer: context small(grid(
    columns: (1fr, auto),
    gutter: 20pt,
    breakable(report.title.clusters().slice(0, calc.min(60, report.title.clusters().len())).join()),
    [Page #counter(page).display() of #counter(page).final().first()],
  )),
)
#set heading(numbering: (..numbers) => if numbers.pos().len() == 1 { numbering("1", ..numbers) })
#show heading.where(level: 2): it => block(sticky: true, above: 15pt, below: 8pt, it.body)
#show heading.where(level: 1): set text(size: 14pt, fill: accent)
#show heading.where(level: 1): set block(above: 19pt, below: 9pt)
#show heading.where(level: 2): set text(size: 10.5pt)

#let paragraph(item) = {
  let words = breakable(item.text, longest: 40)
  if item.style == "lead" { block(above: 14pt, text(size: 15pt, weight: "bold", words)) } else if item.style in ("quiet", "before") {
    block(sticky: item.style == "before", text(size: 8.5pt, fill: quiet, words))
  } else if item.style == "subtitle" { block(sticky: true, above: 14pt, text(size: 10.5pt, weight: "bold", words)) } else if item.style == "banner" {
    block(width: 100%, inset: 6pt, radius: 3pt, fill: levels.caution.last(), text(size: 9pt, fill: levels.caution.first(), words))
  } else { par(words) }
}

#let findings(item) = for finding in item.items {
  let (colour, ground) = levels.at(finding.level)
  block(breakable: false, spacing: 8pt, grid(
    columns: (54pt, 1fr),
    box(width: 46pt, outset: (y: 3pt), radius: 2pt, fill: ground, align(center, text(size: 8pt, weight: "bold", fill: colour, finding.word))),
    {
      text(size: 9.5pt, breakable(finding.text, longest: 40))
      if finding.advice != "" { block(above: 6pt, text(size: 8.5pt, fill: quiet, breakable(finding.advice, longest: 40))) }
    },
  ))
}

#let facts(item) = {
  set text(size: if item.at("small", default: false) { 8.5pt } else { 9.5pt })
  grid(
    columns: (if item.at("small", default: false) { 170pt } else { 100pt }, 1fr),
    column-gutter: 10pt,
    row-gutter: 6pt,
    ..item.items.map(((name, value)) => (text(fill: quiet, breakable(name, longest: 18)), breakable(value, longest: 40))).flatten(),
  )
}

#let figures(item) = block(breakable: item.items.len() > 12, {
  set text(size: 8.5pt)
  set par(leading: 0.5em)
  let show-cell(cell) = table.cell(breakable: false, {
    breakable(cell.text, longest: 16)
    if cell.note > 0 { super(typographic: false, " " + str(cell.note)) }
    if cell.detail != "" { linebreak() + text(size: 7.5pt, fill: quiet, breakable(cell.detail, longest: 18)) }
    if cell.after != "" { linebreak() + cell.after }
  })
  table(
    columns: item.widths.map(share => share * 1fr),
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + quiet } else { 0.5pt + faint }),
    inset: (x: 4pt, y: 4pt),
    table.header(..item.header.map(title => text(weight: "bold", breakable(title, longest: 14)))),
    ..item.items.flatten().map(show-cell),
  )
  for (number, note) in item.notes.enumerate(start: 1) { block(spacing: 5pt, small(str(number) + "  " + breakable(note, longest: 40))) }
})

#let rulings(item) = block(breakable: true, {
  let ruling(cell) = table.cell(breakable: false, {
    let (colour, ground) = levels.at(cell.level)
    box(inset: (x: 3pt, y: 2.5pt), radius: 2pt, fill: ground, text(size: 7.5pt, weight: "bold", fill: colour, cell.word))
    if cell.figure != "" { block(above: 4pt, cell.figure) }
    if cell.remark != "" { block(above: 5pt, text(size: 7.5pt, fill: quiet, breakable(cell.remark, longest: 18))) }
  })
  let criterion(row) = table.cell(breakable: false, {
    breakable(row.text, longest: 20)
    if row.history != "" { block(above: 5pt, text(size: 7.5pt, fill: quiet, row.history)) }
  })
  set text(size: 8.5pt)
  set par(leading: 0.5em)
  table(
    columns: (1.4fr,) + (1fr,) * item.header.len(),
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + quiet } else { 0.5pt + faint }),
    inset: (x: 3pt, y: 5pt),
    table.header(..("Criterion", ..item.header).map(title => text(weight: "bold", breakable(title, longest: 14)))),
    ..item.items.map(row => (criterion(row), ..row.cells.map(ruling))).flatten(),
  )
})

#let signatures(item) = {
  let rule(label) = block(width: 100%, stroke: (top: 0.5pt + quiet), inset: (top: 4pt), small(label))
  for (label, words) in item.lines {
    if words == "" { block(sticky: true, above: 26pt, rule(label)) } else { block(sticky: words.len() < 600, facts((items: ((label, words),)))) }
  }
  block(breakable: false, above: 28pt, grid(
    columns: (2fr, 2fr, 1fr),
    column-gutter: 14pt,
    row-gutter: 26pt,
    ..(item.signed * 2).map(rule),
  ))
}

#let contents = {
  set text(size: 9pt)
  context {
    let found = query(heading.where(level: 1))
    let entry(each) = link(each.location(), grid(
      columns: (15pt, 1fr, auto),
      numbering(each.numbering, ..counter(heading).at(each.location())), each.body, str(each.location().page()),
    ))
    let halves = found.map(entry).chunks(calc.max(calc.ceil(found.len() / 2), 1))
    grid(columns: (1fr, 1fr), column-gutter: 28pt, ..halves.map(half => stack(spacing: 6pt, ..half)))
  }
}

#let draw(items) = for item in items {
  if item.kind == "heading" { heading(level: item.level, breakable(item.text, longest: 40)) }
  if item.kind == "paragraph" { paragraph(item) }
  if item.kind == "bullets" {
    set text(size: if item.at("small", default: false) { 8.5pt } else { 9.5pt })
    list(..item.items.map(each => breakable(each, longest: 40)))
  }
  if item.kind == "facts" { facts(item) }
  if item.kind == "findings" { findings(item) }
  if item.kind == "rulings" { rulings(item) }
  if item.kind == "scoreboard" { scoreboard(item) }
  if item.kind == "concerns" { concerns(item) }
  if item.kind == "table" { figures(item) }
  if item.kind == "dots" { dots(item) }
  if item.kind == "heat" { heat(item) }
  if item.kind == "lines" { lines(item) }
  if item.kind == "signatures" { signatures(item) }
  if item.kind == "contents" { contents }
  if item.kind == "break" { pagebreak(weak: true) }
}

// Set smaller where that keeps it on one page, but its 8 pt never under 7.
#let one-page(body) = layout(room => {
  let at(size) = block(width: room.width / size, body)
  let size = (1, 0.94, 0.88).find(size => measure(at(size)).height * size < room.height)
  if size in (1, none) { body } else { scale(size * 100%, reflow: true, origin: top + left, at(size)) }
})

#one-page({
  grid(
    columns: (1fr, auto),
    gutter: 16pt,
    {
      text(size: 9pt, weight: "bold", fill: accent, report.kind)
      block(above: 10pt, below: 10pt, text(size: 20pt, weight: "bold", breakable(report.title)))
      text(fill: quiet, report.byline)
    },
    if report.logo.len() > 0 { image(bytes(report.logo), format: "png", width: 110pt, height: 44pt, fit: "contain", alt: "Logo") },
  )
  draw(report.first)
})
#pagebreak(weak: true)

#if report.full {
  let end = report.blocks.position(item => item.kind == "appendices")
  draw(report.blocks.slice(0, end))
  if end != none {
    pagebreak(weak: true)
    counter(heading).update(0)
    set heading(numbering: (..numbers) => if numbers.pos().len() == 1 { numbering("A", ..numbers) })
    draw(report.blocks.slice(end))
  }
} else {
  set heading(numbering: none)
  one-page(draw(report.blocks))
}

#for (name, kind, about) in (
  ("results.csv", "text/csv", "Every figure of the run"),
  ("fingerprints.json", "application/json", "Fingerprints of the cases, models, criteria and pages"),
) {
  if name in sys.inputs { pdf.attach(name, bytes(sys.inputs.at(name)), relationship: "data", mime-type: kind, description: about) }
}
