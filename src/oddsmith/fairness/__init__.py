"""Is this die honest? The exact test, planning for it, and testing as the rolls land."""
