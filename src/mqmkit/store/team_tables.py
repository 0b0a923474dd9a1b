"""The tables of accounts, and of what a team's servers share: settings, saved profiles and LLM endpoints."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, Table, Text

from mqmkit.store.tables import belongs_to, key, metadata, required, serial

users = Table(
    "users",
    metadata,
    serial(),
    required("name"),
    Column("folded", Text, nullable=False, unique=True),  # the name in any letter case
    required("role"),
    Column("password", Text),  # its Argon2 hash; null until an invitation is accepted
    required("disabled", Boolean),
    sqlite_autoincrement=True,
)

# Each names either a client or a project.
grants = Table(
    "grants",
    metadata,
    serial(),
    belongs_to("users", in_key=False),
    Column("client_id", Integer, ForeignKey("clients.id", ondelete="CASCADE")),
    Column("project_id", Integer, ForeignKey("projects.id", ondelete="CASCADE")),
    required("system"),
    required("lang"),
    sqlite_autoincrement=True,
)

# Sessions, API tokens and invitations.
credentials = Table(
    "credentials",
    metadata,
    serial(),
    belongs_to("users", in_key=False),
    required("kind"),
    Column("hash", Text, nullable=False, unique=True),  # the secret's SHA-256
    required("label"),
    required("created", Double),
    required("expires", Double),
    sqlite_autoincrement=True,
)

# Recent tries of a password that have not succeeded. The name is hashed: people type their password there.
attempts = Table("attempts", metadata, serial(), required("name"), required("address"), required("time", Double))

settings = Table(
    "settings",
    metadata,
    serial(),
    Column("client_id", Integer, ForeignKey("clients.id", ondelete="CASCADE")),  # null for the system's
    required("name"),
    required("value"),
)

profiles = Table("profiles", metadata, key("folded", Text), required("name"), required("xml"))

endpoints = Table("endpoints", metadata, key("name", Text), required("record"))
