"""From a rule to the graph of every state that it can reach."""
