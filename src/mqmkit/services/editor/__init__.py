"""What the editor reads and writes: one person's remit, its rows, and their reviews."""
