#let report = json(bytes(sys.inputs.report))
#let (ink, muted, faint, warm) = ("#1f2933", "#5b6670", "#dde1e5", "#b8401f").map(rgb)
#let sans = text.with(font: "Liberation Sans")
#let small = sans.with(size: 8pt, fill: muted)

#set document(title: report.title, date: none)
#set page(
  paper: "a4",
  margin: (x: 19mm, top: 18mm, bottom: 20mm),
  footer: context small[#report.title #h(1fr) #text(fill: warm, report.warning) #h(1em) #counter(page).display()],
)
#set text(size: 10.5pt, fill: ink, lang: "en", region: "gb")
#set par(leading: 0.58em, spacing: 0.95em)
#show heading: it => block(above: 1.5em, below: 0.75em, sticky: true, sans(fill: warm, it.body))
#show heading.where(level: 1): set text(size: 14pt)
#show heading.where(level: 2): set text(size: 11.5pt)
#show figure.caption: it => align(left, pad(x: 2mm, small[*#it.supplement #context it.counter.display().* #it.body]))
#show figure: set block(spacing: 1.2em)
#set figure(gap: 0.4em)
#show regex("[\\d.+−]+ °C|\\b[pq] [=<] [\\d.]+|\\d{4}–\\d{4}"): box

#let picture(it) = figure(image(bytes(it.svg), format: "svg", alt: it.alt, width: 100%), caption: it.caption)

#let grid-of(it, size: 8.5pt, columns: none) = {
  set text(font: "Liberation Sans", size: size)
  table(
    columns: columns,
    align: left,
    inset: (x: 3pt, y: 4pt),
    stroke: (_, y) => (bottom: if y == 0 { 0.6pt + ink } else { 0.4pt + faint }),
    table.header(..it.head.map(strong)),
    ..it.rows.flatten().map(cell => cell.text),
  )
}

#let show-block(it) = if it.kind == "text" {
  par[#if it.lead != "" { sans(size: 9.5pt, strong(it.lead)) } #it.text]
} else if it.kind == "picture" {
  picture(it)
} else if it.kind == "grid" {
  figure(grid-of(it, columns: (1fr, 2fr, 1fr, 1fr, 1.5fr)), caption: it.caption)
} else {
  // Formulas come from method.toml, never from a user.
  let formula = eval(it.formula.replace("²", "^2").replace("½", "1/2"), mode: "math")
  block(breakable: false, grid(
    columns: (26mm, 1fr),
    row-gutter: 0.7em,
    sans(size: 9.5pt, strong(it.name)), formula,
    [], it.terms.split("*").enumerate().map(((n, part)) => if calc.odd(n) { emph(part) } else { part }).join(),
  ))
}

#v(8mm)
#sans(size: 24pt, weight: "bold", report.title)
#v(-3mm)
#sans(size: 10pt, fill: muted, report.dateline)
#if report.warning != "" { block(fill: warm, inset: 7pt, width: 100%, sans(fill: white, strong(report.warning))) }
#line(length: 100%, stroke: 1.2pt + warm)
#for (question, text: answer) in report.answers {
  heading(level: 2, outlined: false, question)
  par(text(size: 12pt, answer))
}
#v(5mm)
#picture(report.lead)
#v(1fr)
#small(report.note)
#pagebreak()

#for (title, blocks) in report.sections {
  heading(title)
  blocks.map(show-block).join()
}

#pagebreak(weak: true)
= Every station
#small(report.stations.caption)
#grid-of(report.stations, size: 7pt, columns: (4fr, auto, auto, auto, auto, 6fr, 3fr, auto))
