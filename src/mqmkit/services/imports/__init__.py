"""Files on their way into a project: opening, checking and storing them, from a command or an upload."""
