"""A solved game as sentences, tables and charts."""
