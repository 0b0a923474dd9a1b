"""Find the profile that the user means."""

from pathlib import Path

from mqmkit.core.errors import InputError
from mqmkit.core.profile import Profile
from mqmkit.core.profile_xml import parse_profile, shipped, shipped_names

_LARGEST = 20_000_000  # bytes: far more than the largest catalog allowed needs


def load_profile(name: str | Path) -> Profile:
    """A shipped profile by its name, else a file."""
    if isinstance(name, str) and name.lower() in shipped_names():
        return shipped(name.lower())
    path = Path(name)
    if not path.is_file():
        raise InputError(f"{name} is neither a file nor a shipped profile; those are {', '.join(shipped_names())}")
    return read_profile(path, path.as_posix())


def read_profile(path: Path, name: str) -> Profile:
    if path.stat().st_size > _LARGEST:
        raise InputError(f"{name} is over {_LARGEST // 10**6} MB, too large for a profile; is it the right file?")
    return parse_profile(path.read_bytes(), name)
