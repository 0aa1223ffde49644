<# A paper to be scanned: close-set questions, then all the boxes together. `codes` and `name` are set before it. #>
#let pale = 0.6pt + luma(105)
#let at(x, y, svg, size) = place(
  top + left, dx: x * 1pt, dy: y * 1pt, image(bytes(svg), width: size * 1pt),
)
#let who = [<% if whom %><<whom>><% else %>Unnamed paper<% endif %>]
#set document(title: <<value(paper.title)>>)
#set page(
  width: <<value(size[0])>>pt, height: <<value(size[1])>>pt,
  margin: (x: <<value(margin)>>pt, y: 72pt), columns: <<value(columns)>>,
  background: context {
<% for x, y in marks.mark_places(*size) %>
    at(<<value(x)>>, <<value(y)>>, <<value(marks.mark_svg(loop.index0))>>, <<value(marks.MARK_SIZE)>>)
<% endfor %>
    let code = codes.at(here().page() - 1, default: codes.first())
<% for x, y in marks.code_places(*size) %>
    at(<<value(x)>>, <<value(y)>>, code, <<value(marks.CODE_SIZE)>>)
<% endfor %>
    let strip(body) = block(width: 100% - 170pt, height: 26pt, clip: true, inset: (y: 2pt), body)
    place(top + left, dx: 58pt, dy: 27pt, strip(align(left + top, strong(who))))
    place(bottom + right, dx: -58pt, dy: -27pt, strip(align(right + bottom, aside[
      <<paper.title>> · #name · page #here().page() of #counter(page).final().first()
    ])))
  },
)
#set columns(gutter: 18pt)
#set text(size: 10pt)
#set par(leading: 0.55em, spacing: 0.7em)
#show math.equation.where(block: true): set block(above: 0.7em, below: 0.7em)
#show heading.where(level: 1): set text(size: 16pt)
#show heading.where(level: 2): set text(size: 11pt)
// Whatever is wider than its column is made smaller.
#let shrunk(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { align(center, body) } else {
    scale(room.width / width * 100%, reflow: true, box(width: width, body))
  }
})
#show math.equation.where(block: true): it => block(width: 100%, shrunk(it))
#show table: shrunk
#let fit(body) = body
#let drawing(svg, alt, pixels) = block(
  width: 100%, shrunk(image(bytes(svg), alt: alt, width: pixels * 0.6pt)),
)

// A box, which reports where it lies.
#let slot(part, entry, width, height) = box(width: width, height: height, stroke: pale, {
  place(top + left, context {
    let (page, x, y) = here().position()
    let size = (width: width.pt(), height: height.pt())
    [#metadata((label: part, entry: entry, page: page, x: x.pt(), y: y.pt(), ..size))#label("place")]
  })
})
#let small(body) = text(size: 8pt, fill: soft, body)
#let titled(title, width, body) = stack(
  spacing: 5pt, box(width: width, align(center, small(title))), body,
)
#let option(part, entry, body) = box(grid(
  columns: 2, gutter: 8pt, align: horizon, slot(part, entry, 14pt, 14pt), body,
))
#let answer(part, note, body) = box(inset: (right: 12pt, y: 2pt), grid(
  columns: (20pt, auto), column-gutter: 2pt, row-gutter: 6pt, align: left + horizon,
  ..if note != none { ([], small(note)) }, strong(part),
  grid.cell(stroke: (left: 1.5pt + luma(205)), inset: (left: 9pt), body),
))

#place(top, float: true, scope: "parent", clearance: 10pt, block(
  width: 100%, inset: (bottom: 6pt), stroke: (bottom: 1pt), grid(
    columns: (1fr, auto), gutter: 12pt, align: bottom,
    heading(level: 1)[<<paper.title>>], strong[<<paper.points>>],
  ),
))
<<paper.instructions>>

#aside[Only what you write in the answer boxes, after the last question, is marked.]

<% for q in paper.questions %>
#block(sticky: true, above: 1.3em, below: 0.7em, width: 100%, inset: (bottom: 3pt), stroke: (bottom: 0.4pt + luma(140)), grid(
  columns: (1fr, auto), align: bottom, heading(level: 2)[<<q.number ~ ". " ~ q.title>>], aside[<<q.points>>],
))
#block(width: 100%, sticky: true)[<<q.stem>>]
<% for part in q.parts %>
#block(width: 100%, above: 0.7em, inset: (left: 2em), breakable: false)[#h(-2em)#box(width: 2em, strong[<<part.label>>])<<part.prompt | trim>> #aside[<<"(" ~ (grids[part.label].note if grids[part.label].holds == "tick" else part.wants_briefly) ~ ("; " ~ part.points | replace(" ", "\u00a0") if q.parts | length > 1 else "") ~ ")">>]<% if part.field.wide %><% for caption in part.field.captions %>#linebreak()<<caption>><% endfor %><% endif %>]
<% endfor %>
<% endfor %>

#set page(columns: 1)
#block(width: 100%, below: 1em, inset: (bottom: 4pt), stroke: (bottom: 1pt))[
#box(heading(level: 2)[Answers]) #h(1fr) #small[Write inside the boxes, one number in each. To change one, cross it out and write beside it.]
]
<% if not whom %>
#block(below: 16pt, stack(dir: ltr, spacing: 16pt,
  titled([Your name, in block letters], 290pt, slot("name", 0, 290pt, 30pt)),
  titled([Your student ID], 190pt, slot("id", 0, 190pt, 30pt)),
))
<% endif %>
#set par(leading: 11pt, spacing: 11pt)
<% for q in paper.questions %>
<% for part in q.parts %>
<% set g, label, width = grids[part.label], value(part.label), (widths[part.label] ~ "pt") | safe %>
#answer(<<label>>, <% if g.note %>[<<g.note>>]<% else %>none<% endif %>, <% if g.holds == "tick" and not g.is_table %>
[<% for option in g.names %>#option(<<label>>, <<value(loop.index0)>>)[<<option>>] #h(12pt, weak: true) <% endfor %>]
<% else %>
grid(columns: <<value(g.across + (1 if g.rows else 0))>>, gutter: <<value(gap)>>pt, align: center + <% if g.is_table %>horizon<% else %>bottom<% endif %>,
<% if g.columns %><% if g.rows %>[], <% endif %><% for title in g.columns %>small[<<title>>], <% endfor %><% endif %>
<% for title in g.names %>
<% if g.rows and loop.index0 % g.across == 0 %>small[<<g.rows[loop.index0 // g.across]>>], <% endif %>
<% set size = ("14pt, 14pt" if g.holds == "tick" else width ~ ", " ~ (28 * g.lines) ~ "pt") | safe %>
<% if title and not g.is_table %>titled([<<title>>], <<width>>, slot(<<label>>, <<value(loop.index0)>>, <<size>>)),
<% else %>slot(<<label>>, <<value(loop.index0)>>, <<size>>),
<% endif %>
<% endfor %>)
<% endif %>)
<% endfor %>
#if <<value(loop.revindex0)>> > 0 { block(above: 8pt, below: 8pt, sticky: true, line(length: 100%, stroke: 0.3pt + luma(200))) }
<% endfor %>
#metadata(none)<end>
#context if calc.odd(locate(<end>).page()) { pagebreak(); aside[For your working. Nothing on this page is marked.] }
#context [#metadata((page: here().page()))<place>]
