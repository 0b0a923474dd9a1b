"""Statistics over ratings: arrays in, results out."""
