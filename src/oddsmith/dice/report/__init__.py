"""The wording, tables and charts of dice and cards."""
