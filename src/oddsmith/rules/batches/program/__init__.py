"""From a rule's syntax tree to the steps that a batch takes."""
