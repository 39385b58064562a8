"""How well numbers suit each thing that they could be: rolls of some die, counts, or neither."""
