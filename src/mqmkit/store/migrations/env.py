"""Alembic's entry point: migrate on the connection that the store hands over."""

from alembic import context

from mqmkit.store.schema import VERSION_TABLE
from mqmkit.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"], target_metadata=metadata, version_table=VERSION_TABLE
)
context.run_migrations()
