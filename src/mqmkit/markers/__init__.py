"""Markers: translations in, findings out."""
