"""Mark a project: choose its marker, and work off a run's batches, in this process or on workers."""
