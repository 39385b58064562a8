"""The wording, tables and charts of verdicts, plans and live tests."""
