// What the article's text uses to quote a result. Nothing here or there is a typed-in outcome.

#let data = json("results.json")
#let config = data.config
#let text-of(value) = if value == none { "" } else { str(value) }
#let signed(value) = text-of(value).replace(regex("(^|\\s)-(\\d)"), found => found.captures.at(0) + "−" + found.captures.at(1))
#let percent(share) = str(calc.round(100 * share)) + "%"
#let count(number, noun) = str(number) + " " + noun + if number != 1 { "s" }

// A fact, by its study and name.
#let fact(name) = data.facts.at(name)
#let known(name) = fact(name).value != none
#let shown(name) = signed(fact(name).shown)
#let detail(name) = signed(fact(name).detail)
#let ranged(name) = {
  let interval = fact(name).interval
  shown(name) + if interval != none { " (" + signed(interval.trim("from ", at: start)) + ")" }
}

// A setting's value, cut short if it is long.
#let shortened(value) = {
  let parts = json.encode(value, pretty: false).clusters().chunks(60)
  parts.first().join() + if parts.len() > 1 { "…" }
}

// A claim, by its id.
#let claim(id) = data.claims.find(row => row.id == id)
#let verdict(id) = (
  "replicated": "replicates",
  "partly": "holds in part",
  "not replicated": "does not replicate",
  "not testable": "cannot be tested on this run",
).at(claim(id).verdict)
#let testable(id) = claim(id).verdict != "not testable"
#let holds-in(id) = percent(claim(id).holds_in)
#let counted = data.claims.filter(row => row.kind == "claim" and row.study in ("monitoring", "evaluation"))
#let tally(verdict) = counted.filter(row => row.verdict == verdict).len()

#let picture(name, width: 100%, caption) = figure(
  image(name + ".pdf", width: width),
  caption: [#caption #emph(data.caveats.at(name))],
  placement: auto,
)

#let ruled(header, rows, ..options) = {
  set text(size: 8pt)
  set par(justify: false)
  table(
    stroke: none, inset: (x: 3pt, y: 2pt), align: left + top, columns: header.len(), ..options,
    table.hline(), table.header(..header.map(strong)), table.hline(stroke: 0.4pt),
    ..rows.flatten(), table.hline(),
  )
}

#let printed(name, note: none) = {
  let found = data.tables.at(name)
  let rows = found.rows.map(row => row.map(signed))
  figure(ruled(found.header, rows), caption: [#found.caption #note], placement: auto)
}
