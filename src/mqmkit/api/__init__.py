"""The Python API: thin, like the command line, and with the same options as keyword arguments."""
