"""The wording, tables and working of rolls."""
