"""Where abilities come from: Python functions, or the rows of a spreadsheet."""
