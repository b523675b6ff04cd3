#let report = json(bytes(sys.inputs.report))
#let (ink, muted, faint, warm) = ("#1f2933", "#5b6670", "#dde1e5", "#b8401f").map(rgb)
#let sans = text.with(font: "Liberation Sans")
#let small = sans.with(size: 8pt, fill: muted)

#set document(title: report.title, date: none)
#set page(
  paper: "a4",
  margin: (x: 19mm, top: 16mm, bottom: 18mm),
  footer: context small[#report.title #h(1fr) #text(fill: warm, report.warning) #h(1em) #counter(page).display()],
)
#set text(size: 10.5pt, fill: ink, lang: "en", region: "gb")
#set par(leading: 0.55em, spacing: 0.9em)
#show heading: it => block(above: 1.4em, below: 0.7em, sticky: true, sans(size: 14pt, fill: warm, it.body))
#show figure.caption: it => align(left, small[*#it.supplement #context it.counter.display().* #it.body])
#show figure: set block(spacing: 1.1em)
#show regex("[\\d.+−]+ °C|\\bp [=<] [\\d.]+|\\d{4}–\\d{4}"): box

// The negative gap closes up the foot of the image, whose credit is given once instead.
#let picture(it) = figure(
  pad(x: -2mm, image(bytes(it.svg), format: "svg", alt: it.alt, width: 100%)),
  caption: it.caption,
  gap: -4mm,
)

#let table-of(it, size: 8pt) = {
  set text(font: "Liberation Sans", size: size)
  // The first and last columns wrap, or in a narrow table all share the width.
  let middle = it.head.slice(1).map(_ => if it.head.len() > 5 { auto } else { 1fr })
  table(
    columns: (1fr, ..middle),
    align: left,
    inset: (left: 0pt, right: 7pt, y: 3.6pt),
    stroke: (_, y) => (bottom: if y == 0 { 0.6pt + ink } else { 0.4pt + faint }),
    table.header(..it.head.map(strong)),
    ..it.rows.flatten().map(cell => cell.text),
  )
}

#let equation(it) = block(breakable: false, grid(
  columns: (24mm, 1fr),
  row-gutter: 0.6em,
  sans(size: 9.5pt, strong(it.name)),
  // Formulas come from method.toml, never from a user.
  eval(it.formula.replace("²", "^2").replace("½", "1/2"), mode: "math"),
  [],
  it.terms.split("*").enumerate().map(((n, part)) => if calc.odd(n) { emph(part) } else { part }).join(),
))

#let kinds = (
  text: it => par[#if it.lead != "" { sans(size: 9.5pt, strong(it.lead)) } #it.text],
  picture: picture,
  grid: it => figure(table-of(it), caption: it.caption, gap: 0.6em),
  equation: equation,
)

#block(below: 3.5mm, sans(size: 23pt, weight: "bold", report.title))
#sans(size: 9.5pt, fill: muted, report.dateline)
#if report.warning != "" { block(fill: warm, inset: 6pt, width: 100%, sans(fill: white, strong(report.warning))) }
#grid(
  columns: (30mm, 1fr),
  column-gutter: 5mm,
  inset: (y: 2.6mm),
  stroke: (_, y) => (top: if y == 0 { 1.2pt + warm } else { 0.4pt + faint }),
  ..report.answers.map(it => (
    sans(size: 9.5pt, fill: warm, strong(it.question)),
    block(below: 2mm, sans(size: 12.5pt, strong(it.headline))) + text(size: 11pt, it.text),
  )).flatten(),
)
// The chart shrinks if long names or answers leave it too little of the page.
#block(height: 1fr, width: 100%, if report.lead != none {
  layout(room => {
    let chart = block(width: room.width, picture(report.lead))
    scale(calc.min(1, room.height / measure(chart).height) * 100%, origin: top + left, reflow: true, chart)
  })
})
#small[#report.note #report.credit]
#pagebreak()

#for (title, blocks) in report.sections {
  heading(title)
  for it in blocks { kinds.at(it.kind)(it) }
}

#if report.stations.rows.len() > 1 {
  heading[Every station]
  block(sticky: true, small(report.stations.caption))
  table-of(report.stations, size: 7pt)
}
