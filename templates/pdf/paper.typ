<% macro boxes(f) %>
<% if f.shape == "line" %>
#cell(<% if f.wide %>100%<% else %>4.5cm<% endif %>)
<% elif f.shape == "area" %>
#box(width: 100%, height: 6cm, stroke: 0.6pt)
<% elif f.shape == "formulas" %>
<% for cell in f.cells[0] %>#cell(100%) <% endfor %>

<% elif f.shape == "matrix" %>
<% set width = f.cells[0] | length %>
#grid(columns: <% if f.names %>(auto,) + <% endif %>(calc.min(2.1cm, 13.5cm / <<width | safe>>),) * <<width | safe>>, gutter: 3pt, align: center + horizon,
<% if f.columns %><% if f.names %>[], <% endif %><% for name in f.columns %>aside[<<name>>], <% endfor %><% endif %>
<% for row in f.cells %><% if f.names %>aside[<<f.names[loop.index0]>>], <% endif %><% for cell in row %>cell(100%), <% endfor %><% endfor %>)
<% elif f.cells %>
<% set width = ("1.6cm" if f.across > 7 else "2cm") | safe %>
<% for cell in f.cells[0] %><% if f.across and loop.index0 and loop.index0 % f.across == 0 %>#linebreak();<% endif %><% if f.names %>#named([<<f.names[loop.index0]>>], <<width>>)<% else %>#cell(<<width>>)<% endif %> <% endfor %>

<% else %>
<% for option in f.captions %>#tick([<<option>>], <% if f.shape == "choice" %>true<% else %>false<% endif %>)<% if f.wide and not loop.last %>#linebreak();<% endif %> <% endfor %>

<% endif %>
<% if f.or_none %>#h(6pt) #tick([none], false)<% endif %>
<% endmacro %>
<% set title = paper.title ~ (": " ~ paper.subtitle if paper.subtitle else "") %>
#set page(
  paper: size, margin: (x: 2.1cm, top: 2.4cm, bottom: 2.1cm),
  header: [<% block header %>#aside[<% if paper.name %><<paper.name>><% else %>Name: #box(width: 6cm, stroke: (bottom: 0.4pt))<% endif %> #h(1fr) Variant <<paper.student>>]<% endblock %>],
  footer: [<% block footer %>#aside[<<paper.title>> #h(1fr) Page #context counter(page).display()]<% endblock %>],
)
#set document(title: <<string(title)>>)
#counter(page).update(1)
<% block style %><% endblock %>

<% block logo %><% endblock %>

<% block heading %>
#block(width: 100%, inset: (bottom: 7pt), stroke: (bottom: 1.2pt))[
#heading(level: 1)[<<paper.title>><% if paper.subtitle %>: <<paper.subtitle>><% endif %>]
<% if paper.due and paper.view == "sheet" %>Due <<paper.due>><% endif %> #h(1fr) #strong[<<paper.points>>]
]
<% endblock %>

<% block instructions %><<paper.instructions>><% endblock %>

<% for note in paper.notes %>
#shaded[<<note>>]
<% endfor %>
<% for q in paper.questions %>
#question[<<q.number ~ ". " ~ q.title>>][<<q.points>>]
#block(width: 100%, sticky: <% if paper.view == "sheet" and q.short %>true, breakable: false<% else %>false<% endif %>)[<<q.stem>>]
<% for part in q.parts %>
#part(whole: <% if part.field %>true<% else %>false<% endif %>)[
#prompt[<<"(" ~ part.letter ~ ")">>][<<part.prompt>>]
<% if part.field %>
#v(<% block room scoped %><% if part.field.options and not part.field.cells %>0.6cm<% else %>2.2cm<% endif %><% endblock %>)
#aside[#strong[<<part.label>>] <<"Give " ~ part.wants_briefly ~ ".">> #h(1fr) #box[<<part.points>>]]
#block(above: 6pt, width: 100%)[
<<boxes(part.field) | safe>>
]
<% endif %>
<% if part.mark %>
#shaded[
#strong[<<part.mark.verdict>>] #h(1fr) <<part.mark.score>>

<% if part.mark.typed %>
#grid(columns: (auto, 1fr), gutter: 8pt, aside[You typed], [<<part.mark.typed>>]<% if part.mark.reading %>, aside[Read as], [<<part.mark.reading>>]<% endif %>)
<% endif %>

<<part.mark.feedback>>
]
<% endif %>
<% if part.key %>
#working[<<part.solution>>][#strong[<<part.key_title>>:] <<part.key>><% if not part.mark %> #h(1fr) #box(aside[<<part.points>>])<% endif %>]
<% endif %>
]
<% endfor %>
<% endfor %>

<% block closing %><% endblock %>
