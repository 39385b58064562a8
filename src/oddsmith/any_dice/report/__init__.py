"""The report of an AnyDice program."""

REPORTS = {"ProgramOutputs": "outputs.report", "ProgramOutput": "outputs.report_one"}
