"""A project as a file, and the work that comes back in one."""
