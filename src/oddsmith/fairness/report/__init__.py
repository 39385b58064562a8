"""The wording, tables and charts of verdicts, plans and live tests."""

REPORTS = {
    "Live": "live.report",
    "Plan": "plans.report_of_one",
    "Plans": "plans.report",
    "TallySheet": "tally_sheet.report",
    "Verdict": "verdicts.report_of_one",
    "Verdicts": "verdicts.report",
}
