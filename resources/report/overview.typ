// The verdict at a glance: the criteria as pictures, and the main concerns.

#import "charts.typ": centred, marker, segment, small-dots, small-lines
#import "style.typ": faint, levels, quiet, small
#import "words.typ": breakable

#let key(look, size: 9pt) = {
  box(width: 9pt, height: 6pt, marker(look, 3.5pt, 3pt))
  text(size: size, weight: "bold", fill: rgb(look.colour), sym.wj + breakable(look.title, longest: 12))
}

#let sign(entry) = {
  let (colour, ground) = levels.at(entry.level)
  box(inset: (x: 3pt, y: 2.5pt), radius: 2pt, fill: ground, text(size: 8pt, weight: "bold", fill: colour, {
    // Typst carries this font itself, and the report's own lacks these signs.
    text(font: "DejaVu Sans Mono", entry.sign) + sym.space.nobreak + entry.text
  }))
}

#let ranges(strip, entries, labelled: true) = layout(room => {
  let (width, step) = (room.width, 6.5pt)
  let tall = if entries.len() == 0 { 0pt } else { entries.len() * step + 4pt }
  box(width: width, height: tall + if labelled { 9pt } else { 0pt }, {
    let (from, to) = strip.passing
    place(dx: from * width, rect(width: calc.max(to - from, 0) * width, height: tall, fill: levels.good.last()))
    for (number, (at, label)) in strip.ticks.enumerate() {
      segment((at * width, 0pt), (at * width, tall), (paint: levels.good.first(), thickness: 0.6pt, dash: "dashed"))
      // Two limits may lie close together, so each label then keeps to its own side.
      let side = if strip.ticks.len() == 1 { 0pt } else { (number * 2 - 1) * 6pt }
      if labelled { centred(calc.max(calc.min(at * width + side, width - 14pt), 14pt), tall + 3pt, small(label)) }
    }
    for (number, entry) in entries.enumerate().filter(each => each.last().at != none) {
      let y = 2pt + (number + 0.5) * step
      segment((entry.low * width, y), (entry.high * width, y), 1.2pt + rgb(entry.colour))
      marker(entry, entry.at * width, y)
    }
  })
})

#let criterion(strip) = {
  text(size: 9pt, weight: "bold", breakable(strip.title, longest: 16))
  if strip.measure != "" { linebreak() + small(breakable(strip.measure, longest: 16)) }
  if strip.mark != "" { linebreak() + text(size: 8pt, fill: levels.caution.first(), strip.mark) }
}

#let scoreboard(board) = {
  set par(leading: 3.5pt)
  let rules = (_, y) => (bottom: 0.5pt + faint)
  if board.side_by_side {
    table(
      columns: (1.15fr, 1fr) + (66pt,) * board.models.len(),
      stroke: rules,
      inset: (x: 3pt, y: 4pt),
      align: (x, _) => horizon + if x < 2 { left } else { center },
      table.header(text(size: 9pt, weight: "bold")[Criteria], [], ..board.models.map(key.with(size: 8.5pt))),
      ..board.items.map(strip => (criterion(strip), ranges(strip, strip.entries), ..strip.entries.map(sign))).flatten(),
    )
  } else {
    for some in board.items.chunks(4) {
      table(
        columns: (80pt,) + (1fr, 50pt) * some.len(),
        stroke: none,
        inset: (x: 2pt, y: 1pt),
        align: horizon + left,
        table.header(
          [], ..some.map(strip => table.cell(colspan: 2, align: bottom, inset: (bottom: 2pt), criterion(strip))),
          [], ..some.map(strip => (ranges(strip, ()), [])).flatten(),
        ),
        ..board.models.enumerate().map(((number, look)) => (
          key(look, size: 8.5pt),
          ..some.map(strip => (ranges(strip, (strip.entries.at(number),), labelled: false), sign(strip.entries.at(number)))),
        )).flatten(),
      )
    }
  }
}

#let small-chart(chart) = if chart.kind == "dots" { small-dots(chart) } else { small-lines(chart) }

#let concerns(item) = block(breakable: false, above: 18pt, below: 14pt, {
  set par(leading: 3.5pt)
  let title(each) = {
    if each.look != none { box(width: 9pt, height: 6pt, marker(each.look, 3.5pt, 3pt)) }
    text(size: 9.5pt, weight: "bold", breakable(each.title, longest: 16))
  }
  let body(each) = if each.chart == none { text(size: 8.5pt, breakable(each.text, longest: 16)) } else { small-chart(each.chart) }
  grid(
    columns: (1fr,) * item.items.len(),
    column-gutter: 16pt,
    row-gutter: 7pt,
    ..item.items.map(title),
    ..item.items.map(body),
    ..item.items.map(each => text(size: 8.5pt, breakable(each.step, longest: 16))),
  )
})
