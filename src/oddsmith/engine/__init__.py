"""Arrays in, values out. It knows no rules, no tracks and no English."""
