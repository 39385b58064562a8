"""What can be learned about a rule from its text, before it is run."""
