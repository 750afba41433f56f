// Each chart on a page of its own size, for the Word file.

#import "charts.typ": dots, heat, lines
#import "overview.typ": scoreboard, small-chart
#import "style.typ": styled

#show: styled
#set page(width: auto, height: auto, margin: 3pt)

#for item in json(bytes(sys.inputs.pictures)) {
  let draw = if item.small { small-chart } else { (dots: dots, heat: heat, lines: lines, scoreboard: scoreboard).at(item.kind) }
  page(block(width: item.width * 1pt, draw(item)))
}
