"""Best play as a person can use it: each decision, and the shortest rules that describe them."""
