"""Statistics, agreement, markers and comparison: their pages and their JSON."""
