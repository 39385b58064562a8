"""Games that repeat one turn, which is stored once instead of at every position.

A turn of Yahtzee only passes the scorecard along until its last choice. The rule is run with such
*carried* arguments withheld, and what it does without them is a *stage*: a graph that is the same
for every scorecard. The places where it needs them at last are its *exits*. The game is then
solved backwards over the *positions* between turns, a block of them at a time.
"""
