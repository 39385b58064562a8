"""Notation in words, its working, and the reports of `odds` and `sample`."""

REPORTS = {
    "Comparison": "odds.comparison_report",
    "RollOdds": "odds.roll_report",
    "SampledRolls": "samples.sample_report",
}
