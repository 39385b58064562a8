"""How the results of `balance` and `race` are put into words, tables and charts."""
