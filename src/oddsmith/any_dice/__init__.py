"""An interpreter for the language of AnyDice, with exact answers.

In the order that a program meets them: `tokens`, `parser` and `tree` read it. `interpreter` runs
its statements, with `expressions`, `infixes` and `calls`, on a `machine`. `values`, `operators` and
`library` say what everything means. `scope` and `alike_faces` only save work. `program.anydice` is
the way in.
"""
