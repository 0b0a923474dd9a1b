"""The model, profiles and scoring: frozen records and pure functions."""
