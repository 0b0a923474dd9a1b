"""Tracked changes and disputes: proposals, their threads, and the decisions on them."""
