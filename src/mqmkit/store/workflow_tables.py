"""The tables of proposals, workflows and automation."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, UniqueConstraint

from mqmkit.store.tables import belongs_to, metadata, required, serial

proposals = Table(
    "proposals",
    metadata,
    serial(),
    belongs_to("projects", in_key=False),
    required("position", Integer),
    required("layer"),
    required("status"),
    required("on_mark", Boolean),
    required("record"),
    Index(None, "project_id", "position"),
    sqlite_autoincrement=True,
)

# A project that nobody has moved has no row.
workflows = Table("workflows", metadata, belongs_to("projects"), required("closed", Boolean), required("record"))

automation_rules = Table(
    "automation_rules",
    metadata,
    serial(),
    required("trigger"),
    required("step"),
    required("client"),
    required("active", Boolean),
    UniqueConstraint("trigger", "step", "client"),
    sqlite_autoincrement=True,
)

events = Table(
    "events",
    metadata,
    serial(),
    belongs_to("projects", in_key=False),
    required("trigger"),
    required("step"),
    required("author"),
    required("time", Double),
    required("state"),
    Column("run_id", Integer),
    required("resumed", Integer),
    required("outcome"),
    required("due", Double),
    Index(None, "state"),
    sqlite_autoincrement=True,
)
