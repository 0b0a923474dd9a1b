"""The stated limits. Input past one is refused."""

FILE_BYTES = 1_000_000_000  # also an unpacked zip
TRANSLATIONS = 2_000_000
SEGMENT_CHARACTERS = 100_000
CATALOG_TYPES = 2_000
CATALOG_LEVELS = 16
