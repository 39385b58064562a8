"""How the results of `balance` and `race` are put into words, tables and charts."""

REPORTS = {
    "Balance": "balance.report",
    "Worth": "balance.worth_report",
    "Race": "races.race_report",
    "Racer": "races.racer_report",
    "Matrix": "matrix.report",
    "Standing": "matrix.standing_report",
    "Fit": "fit.report",
    "CastSetting": "fit.setting_report",
}
