"""The wording, tables and charts of forecasts."""
