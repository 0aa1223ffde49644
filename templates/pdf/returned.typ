<# A scanned paper as it is handed back: the marks, then the student's own pages. #>
#set document(title: [<<title>>: marked paper], date: none)
#set page(<<size>>, margin: 50pt)
#set text(font: "Libertinus Serif", size: 10pt)
#block(width: 100%, inset: (bottom: 6pt), stroke: (bottom: 1pt))[
#heading[<<title>>]
<<grade.student.name or grade.student.id>> #h(1fr) #text(size: 13pt, strong[<<points(grade.score, grade.max_score)>>])
]
<% for note in notes %>
<<note>>

<% endfor %>
Your pages follow, with what was read under each box. If a reading is not what you wrote, ask for a regrade of that part.

#table(
  columns: (auto, auto, 2fr, 3fr), inset: 4.5pt, stroke: (x, y) => (bottom: 0.3pt + luma(190)),
  table.header([*Part*], [*Points*], [*Read as*], [*Remark*]),
<% for part in grade.parts %>
  strong[<<part.label>>], text(fill: rgb(<<colour(part)>>))[<<points(part.score, part.points)>>],
  text(font: "DejaVu Sans Mono", size: 8pt)[<<part.typed>>], [<<remark(part)>>],
<% endfor %>
)
#set page(margin: 0pt)
<% for page in pages %>
#image(bytes(<<page>>), width: 100%, height: 100%, alt: "A scanned page")
<% endfor %>
