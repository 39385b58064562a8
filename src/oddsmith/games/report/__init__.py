"""The words, tables and charts of solved games."""

REPORTS = {
    "Solution": "solution.report",
    "Bluff": "bluff.report",
    "FigureSolution": "players.report",
    "PolicyTrial": "policies.report",
    "Simulation": "simulation.report",
    "FigureSimulation": "simulation.figures_report",
    "Sweep": "sweep.report",
}
