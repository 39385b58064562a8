"""The wording, tables and charts of forecasts."""

REPORTS = {"Forecast": "forecast.single_report", "Forecasts": "forecast.forecast_report"}
