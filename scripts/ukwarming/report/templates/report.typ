// Lays out a Document (blocks.py), which arrives as JSON.
#let report = json(bytes(sys.inputs.report))
#let (ink, muted, faint, warm, pale) = ("#1f2933", "#5b6670", "#dde1e5", "#b8401f", "#fbeee9").map(rgb)
#let sans = text.with(font: "Liberation Sans")
#let small = sans.with(size: 8pt, fill: muted)
// A longer table of stations would take the report past ten pages.
#let most-stations = 50

#set document(title: report.title, date: none)
#set page(
  paper: "a4",
  margin: (x: 19mm, top: 15mm, bottom: 17mm),
  footer: context small[#report.title #h(1fr) #text(fill: warm, report.warning) #h(1em) #counter(page).display()],
)
#set text(size: 10.5pt, fill: ink, lang: "en", region: "gb")
#set par(leading: 0.52em, spacing: 0.85em)
#show heading: it => block(above: 1.2em, below: 0.65em, sticky: true, sans(size: 13pt, fill: warm, it.body))
#show figure.caption: it => block(width: 100%, align(left, small[*#it.supplement #context it.counter.display().* #it.body]))
#show figure: set block(spacing: 1em)
#show link: underline
// These stay on one line: a number and its unit, a span of years, and a note's mark and first word.
#show regex("[\\d.+−]+ °C|\\bp [=<] [\\d.]+|\\d{4}–\\d{4}|[*†‡§] [A-Z]\\w*"): box

// The negative gap closes up the foot of the image, whose credit is given once instead.
// An image is made narrower if that is what it takes to fit two on a page.
#let picture(it, share: 1, tallest: 109mm) = figure(
  layout(room => {
    let at(width) = image(bytes(it.svg), format: "svg", alt: it.alt, width: width)
    let width = share * room.width
    at(width * calc.min(1, tallest / measure(at(width)).height))
  }),
  kind: image,
  caption: it.caption,
  gap: -2.5mm,
)

// In "14.9 → 16.1: +1.2 (0.7 to 1.8)", the change goes on a line of its own.
#let cell-text(cell) = if "→" in cell.text { cell.text.split(": ").join(linebreak()) } else { cell.text }

#let table-of(it, size: 8pt, padding: 3.3pt) = layout(room => {
  let (gutter, widest) = (5pt, 70mm)
  let rows = (it.head.map(strong), ..it.rows.map(row => row.map(cell-text)))
  let width-of(cell) = calc.min(widest, measure(sans(size: size, cell)).width + gutter)
  let widths = range(it.head.len()).map(n => calc.max(..rows.map(row => width-of(row.at(n)))))
  // The columns share any room that is left over. If there is too little, the type shrinks.
  let spare = calc.max(0pt, room.width - widths.sum()) / widths.len()
  let shrink = calc.min(1, room.width / widths.sum())
  set text(font: "Liberation Sans", size: size * shrink)
  table(
    columns: widths.map(width => width * shrink + spare),
    align: left,
    inset: (left: 0pt, right: gutter * shrink * 0.9, y: padding),
    stroke: (_, y) => (bottom: if y == 0 { 0.6pt + ink } else { 0.4pt + faint }),
    table.header(..rows.first()),
    ..rows.slice(1).flatten(),
  )
})

// Asterisks mark the symbols in an equation's terms.
#let with-symbols(terms) = terms.split("*").enumerate().map(((n, part)) => if calc.odd(n) { emph(part) } else { part }).join()

// Each equation sticks to what follows, so that the list of them is not split between pages.
#let equation(it) = block(breakable: false, sticky: true, grid(
  columns: (21mm, 66mm, 1fr),
  sans(size: 9pt, strong(it.name)),
  // Formulas come from method.toml, never from a user.
  eval(it.formula.replace("²", "^2").replace("½", "1/2"), mode: "math"),
  text(size: 9.5pt, with-symbols(it.terms)),
))

#let kinds = (
  text: it => par[#if it.lead != "" { sans(size: 9.5pt, strong(it.lead)) } #it.text],
  picture: picture.with(share: 0.86),
  grid: it => figure(table-of(it), kind: table, caption: it.caption, gap: 0.6em),
  equation: equation,
  // The address is printed too, for a reader on paper.
  links: it => par(it.text) + list(..it.links.map(each => [#link(each.address, each.text) #h(0.5em) #small(each.address)])),
)

#let sections(division) = for section in report.sections.filter(each => each.division == division) {
  heading(section.title)
  for it in section.blocks { kinds.at(it.kind)(it) }
}

// Fills the rest of the page, and shrinks its contents if they need more room than that.
#let within-the-page(body) = block(height: 1fr, width: 100%, layout(room => {
  let whole = block(width: room.width, body)
  let share = calc.min(1, room.height / calc.max(measure(whole).height, 1pt))
  scale(share * 100%, origin: top + left, reflow: true, whole)
}))

// Page 1: the answers and the chart.
#block(below: 3.5mm, sans(size: 22pt, weight: "bold", report.title))
#if report.warning != "" { block(fill: warm, inset: 6pt, width: 100%, sans(fill: white, strong(report.warning))) }
#if report.notice != "" { block(fill: pale, inset: 6pt, width: 100%, sans(size: 9.5pt, report.notice)) }
#block(below: 3.5mm, sans(size: 9pt, fill: muted, report.dateline))
#grid(
  columns: (30mm, 1fr),
  column-gutter: 5mm,
  inset: (y: 2.4mm),
  stroke: (_, y) => (top: if y == 0 { 1.2pt + warm } else { 0.4pt + faint }),
  ..report.answers.map(it => (
    sans(size: 9.5pt, fill: warm, strong(it.question)),
    block(below: 2mm, sans(size: 12.5pt, strong(it.headline))) + text(size: 11pt, it.text),
  )).flatten(),
)
#within-the-page(if report.lead != none { picture(report.lead) })
#small(report.note)

#{
  show regex("https://[^\\s)]*[^\\s).,;]"): address => link(address.text, address)
  small(size: 7pt, report.credit)
}
#pagebreak()

// Page 2: the evidence sheet.
#within-the-page(sections("evidence"))
#pagebreak()

#set text(size: 10pt)
#sections("detail")
#let stations = report.stations
#if stations.rows.len() > 1 {
  heading[Every station]
  if stations.rows.len() > most-stations [
    The web page, report.html, has a table of all #stations.rows.len().
  ] else {
    block(breakable: false, small(stations.caption) + table-of(stations, size: 7pt, padding: 2.5pt))
  }
}
#sections("appendix")
