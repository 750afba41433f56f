// Charts arrive as positions from 0 to 1 along each axis.

#import "style.typ": faint, ink, levels, quiet, small
#import "words.typ": breakable

#let dashed = (paint: quiet, thickness: 0.6pt, dash: "dashed")

#let marker(look, x, y, size: 5.5pt) = place(
  polygon(fill: rgb(look.colour), ..look.marker.map(((across, down)) => (x + across * size, y + down * size))),
)
#let segment(from, to, stroke) = place(line(start: from, end: to, stroke: stroke))
#let centred(x, y, width: 60pt, body) = place(dx: x - width / 2, dy: y, box(width: width, align(center, body)))
#let line-stroke(look) = (paint: rgb(look.colour), thickness: 1.2pt, dash: if look.dashed { "dashed" } else { "solid" })

#let caption(chart) = block(sticky: true, below: 7pt, {
  text(size: 8.5pt, fill: quiet, breakable(chart.subtitle))
  if chart.legend.len() > 0 { linebreak() }
  for look in chart.legend {
    box(width: 19pt, height: 6pt, {
      segment((0pt, 3pt), (16pt, 3pt), line-stroke(look))
      marker(look, 8pt, 3pt)
    })
    text(size: 8.5pt, sym.wj + breakable(look.title))
    h(10pt)
  }
})

#let dot-row(chart, row, width) = {
  let step = 8.5pt
  let height = row.marks.len() * step + 5pt
  box(width: width, height: height, {
    for (at, _) in chart.ticks { segment((at * width, 0pt), (at * width, height), 0.5pt + faint) }
    if chart.reference != none { segment((chart.reference * width, 0pt), (chart.reference * width, height), dashed) }
    for (place-in-row, mark) in row.marks.enumerate() {
      let y = 2.5pt + (place-in-row + 0.5) * step
      let label-at = 0pt
      if mark.at != none {
        segment((mark.low * width, y), (mark.high * width, y), 1.2pt + rgb(mark.colour))
        marker(mark, mark.at * width, y)
        label-at = calc.max(mark.high, mark.at) * width
      }
      let figure = text(size: 8pt, fill: rgb(mark.colour), mark.text)
      context {
        let (from, limit) = (label-at + 6pt, if chart.reference == none { -9pt } else { chart.reference * width })
        // The limit's line would strike the figure through.
        if from - 1pt <= limit and limit < from + measure(figure).width { from = limit + 3pt }
        place(dx: from, dy: y - 2.8pt, box(width: 60pt, box(fill: if not row.marked { white }, outset: 0.8pt, figure)))
      }
    }
  })
}

#let dots(chart) = {
  let width = 270pt
  let scale = box(width: width, height: 12pt, for (at, label) in chart.ticks { centred(at * width, 4pt, small(label)) })
  let columns = (columns: (1fr, width + 42pt), align: (right + horizon, left + horizon))
  let parts(row) = if row.marks.len() == 0 {
    (grid.cell(inset: (top: 7pt, bottom: 3pt, right: 12pt), text(size: 8.5pt, weight: "bold", breakable(row.label, longest: 14))), [])
  } else {
    (grid.cell(inset: (right: 12pt, y: 3pt), par(leading: 3pt, text(size: 8.5pt, breakable(row.label, longest: 14)))), dot-row(chart, row, width))
  }
  // A heading shares a cell with its first row, so that no page ends between them.
  let (cells, waiting) = ((), ())
  for row in chart.items {
    waiting += parts(row)
    if row.marks.len() > 0 {
      cells.push(grid.cell(colspan: 2, breakable: false, grid(..columns, ..waiting)))
      waiting = ()
    }
  }
  let lines = chart.items.map(row => row.marks.len() + 1).sum()
  block(breakable: lines > 45, {
    show figure: set block(breakable: true)
    figure(alt: chart.alt, grid(..columns, grid.header(grid.cell(colspan: 2, align: left, inset: (bottom: 7pt), caption(chart))), ..cells, grid.footer([], scale)))
    for note in chart.notes { block(spacing: 4pt, small(breakable(note))) }
  })
}

#let plot(chart, left-margin, width, height) = {
  let strip = if chart.bars.len() > 0 { 28pt } else { 0pt }
  let at(x, y) = (left-margin + x * width, 5pt + (1 - y) * height)
  figure(alt: chart.alt, box(width: 100%, height: height + strip + if chart.across == "" { 19pt } else { 31pt }, align(left, {
    for (y, label) in chart.y {
      segment(at(0, y), at(1, y), 0.5pt + faint)
      place(dy: at(0, y).last() - 3pt, box(width: left-margin - 7pt, align(right, small(label))))
    }
    for (x, label) in chart.x {
      segment(at(x, 0), at(x, 1), 0.5pt + faint)
      centred(at(x, 0).first(), height + strip + 11pt, small(label))
    }
    centred(at(0.5, 0).first(), height + strip + 22pt, width: width, small(breakable(chart.across)))
    for each in chart.cloud {
      let look = each + (colour: rgb(each.colour).transparentize(70%))
      for spot in each.at { marker(look, ..at(..spot), size: 3pt) }
    }
    if chart.cursor != none { segment(at(chart.cursor, 0), at(chart.cursor, 1), 1pt + quiet) }
    if chart.ideal != none { segment(at(..chart.ideal.first()), at(..chart.ideal.last()), dashed) }
    for (start, end, tall, colour) in chart.bars {
      let bar = calc.max(tall * (strip - 7pt), 0.6pt)
      place(dx: at(start, 0).first(), dy: height + strip + 6pt - bar, rect(width: (end - start) * width, height: bar, fill: rgb(colour).transparentize(55%)))
    }
    for each in chart.items.filter(each => not each.faint) {
      let colour = rgb(each.colour)
      for p in each.points.filter(p => p.across.len() == 2) { segment(..p.across.map(x => at(x, p.at)), 0.7pt + colour) }
      if chart.bands and each.points.len() > 1 {
        let outline = each.points.map(p => at(p.x, p.low)) + each.points.rev().map(p => at(p.x, p.high))
        place(polygon(fill: colour.transparentize(87%), ..outline))
      } else if not each.plain {
        for p in each.points { segment(at(p.x, p.low), at(p.x, p.high), 0.7pt + colour) }
      }
    }
    for each in chart.items.rev() {
      let each = if each.faint { each + (colour: rgb(each.colour).lighten(65%)) } else { each }
      for (from, to) in each.points.windows(2) { segment(at(from.x, from.at), at(to.x, to.at), line-stroke(each)) }
      if not each.plain { for p in each.points { marker(each, ..at(p.x, p.at), size: if chart.callout == none { 5.5pt } else { 4pt }) } }
    }
    if chart.callout != none {
      let (said, colour) = (chart.callout, rgb(chart.callout.colour))
      let (x, y) = at(..said.spot)
      let (on-right, on-top) = said.corner.map(each => each == 1)
      let words = text(size: 8pt, weight: "bold", fill: colour, said.text)
      let (start, level) = at(..said.corner)
      place(dx: x - 4.5pt, dy: y - 4.5pt, circle(radius: 4.5pt, stroke: 0.6pt + colour))
      context {
        let wide = measure(words).width
        let from = if on-right { start - wide } else { start + 4pt }
        place(dx: from, dy: level + if on-top { 2pt } else { -8pt }, box(width: wide + 1pt, words))
        segment((x, y), (calc.max(calc.min(x, from + wide), from), level + if on-top { 10pt } else { -10pt }), 0.5pt + colour)
      }
    }
  })))
}

#let lines(chart) = block(breakable: false, {
  caption(chart)
  plot(chart, 44pt, 400pt, 125pt)
})

#let small-lines(chart) = {
  if chart.subtitle != "" { block(below: 4pt, small(breakable(chart.subtitle, longest: 16))) }
  layout(room => plot(chart, 27pt, calc.min(room.width - 38pt, 220pt), 62pt))
}

#let small-dots(chart) = {
  block(below: 6pt, small(breakable(chart.subtitle, longest: 16)))
  layout(room => {
    let width = calc.min(room.width * 0.37, 170pt)
    let scale = box(width: width, height: 12pt, for (at, label) in chart.ticks { centred(at * width, 4pt, small(label)) })
    let label(row) = pad(right: 6pt, y: 2pt, text(size: 8pt, weight: if row.marked { "bold" } else { "regular" }, breakable(row.label, longest: 14)))
    figure(alt: chart.alt, grid(
      columns: (calc.min(room.width * 0.44, 110pt), 1fr),
      align: (right + horizon, left + horizon),
      fill: (_, y) => if y < chart.items.len() and chart.items.at(y).marked { levels.note.last() },
      ..chart.items.map(row => (label(row), dot-row(chart, row, width))).flatten(),
      [], scale,
    ))
  })
}

#let hatching = tiling(size: (5pt, 5pt), place(line(start: (0pt, 5pt), end: (5pt, 0pt), stroke: 0.4pt + rgb("#AEB5C1"))))

#let heat(chart) = block(breakable: chart.items.len() > 16, {
  let narrow = chart.columns.len() > 7
  let name(words) = text(size: if narrow { 7pt } else { 8.5pt }, breakable(words, longest: if narrow { 5 } else { 12 }))
  let patch(cell) = grid.cell(
    breakable: false,
    inset: 0pt,
    fill: if cell.shade == none { rgb("#F6F7F9") } else {
      color.mix((rgb(if cell.alarming { "#B3261E" } else { "#0B66AD" }), 4% + 42% * cell.shade), (white, 96% - 42% * cell.shade), space: rgb)
    },
    block(width: 100%, height: if narrow { 20pt } else { 28pt }, fill: if cell.unsure { hatching }, {
      text(size: if narrow { 7pt } else { 8.5pt }, weight: if cell.unsure { "regular" } else { "bold" }, cell.text)
      if cell.detail != "" and not narrow { linebreak() + text(size: 7pt, cell.detail) }
    }),
  )
  caption(chart)
  show figure: set block(breakable: true)
  set par(leading: 3pt)
  figure(alt: chart.alt, grid(
    columns: (105pt,) + (1fr,) * chart.columns.len(),
    gutter: 1.5pt,
    align: (x, _) => horizon + if x == 0 { right } else { center },
    inset: (x, _) => (right: if x == 0 { 5pt } else { 0pt }, y: 2pt),
    grid.header(
      [], grid.cell(colspan: chart.columns.len(), small(strong(breakable(chart.across)))),
      small(strong(breakable(chart.down, longest: 16))), ..chart.columns.map(name),
    ),
    ..chart.rows.zip(chart.items).map(((row, cells)) => (text(size: 8.5pt, breakable(row, longest: 16)), ..cells.map(patch))).flatten(),
  ))
})
