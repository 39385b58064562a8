"""The wording, tables and charts of forecasts and audits."""

REPORTS = {
    "Audit": "audit.audit_report",
    "Forecast": "forecast.single_report",
    "Forecasts": "forecast.forecast_report",
}
