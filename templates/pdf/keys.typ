#set page(paper: size, margin: 1.6cm, columns: 2, numbering: "1")
#set document(title: [<<title>>: keys])
#set text(size: 9pt)
#heading(level: 1)[<<title>>: keys]
An answer marked † is one of many right ones.

<% for key in keys %>
#block(width: 100%, breakable: <% if key.parts | length > 40 %>true<% else %>false<% endif %>, inset: (top: 5pt), stroke: (top: 0.5pt))[
#strong[<<key.student>>] #h(1fr) <<key.name>>

<% for label, part in key.parts %>
#box[#strong[<<label>>]<% if part.judged %>†<% endif %>~<<answer(part)>>] #h(0.9em, weak: true)
<% endfor %>
]
<% endfor %>
