"""Any table that people keep, from a file to rows of text cells."""
