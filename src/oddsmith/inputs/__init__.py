"""What every analysis can be asked: settings, sweeps, checks and percentiles."""
