"""Accounts, access, clients, and the settings that projects start from."""
