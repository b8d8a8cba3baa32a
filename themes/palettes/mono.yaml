# No colour: weight, underline and reverse video only.
quiet: faint
title: bold
border: faint
focus: bold
key: bold
selection: bold
good: plain
bad: bold
unsure: plain
alarm: bold reverse
hint: plain
mark: bold reverse
margin: italic
added: plain
removed: plain
added-word: bold reverse
removed-word: underline
comment: faint
keyword: plain
opcode: bold
value: plain
register: plain
type: plain
literal: plain
label: plain
