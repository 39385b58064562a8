"""The words, tables and charts of solved games."""

REPORTS = {"Solution": "solution.report", "Bluff": "bluff.report"}
