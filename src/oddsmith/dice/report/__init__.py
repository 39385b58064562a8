"""The wording, tables and charts of dice and cards."""

REPORTS = {
    "Die": "dice.die_report",
    "CardOdds": "cards.card_report",
    "CardSweep": "cards.sweep_report",
}
