"""Find the profile that the user means, and keep the ones that they save."""

import re
import tempfile
from pathlib import Path, PureWindowsPath

from lxml import etree

from mqmkit.core.errors import ConflictError, InputError, NotFoundError
from mqmkit.core.folders import settings_folder
from mqmkit.core.model import Record
from mqmkit.core.pass_rule import PassRule
from mqmkit.core.profile import Profile
from mqmkit.core.profile_xml import parse_profile, shipped, shipped_names, shipped_xml

_LARGEST = 20_000_000  # bytes: far more than the largest catalog allowed needs
_NAME = re.compile(r"\w(?:[\w .-]{0,58}\w)?")


class ProfileSummary(Record, frozen=True, omit_defaults=False):
    name: str
    saved: bool  # the user's own, not a shipped one
    description: str = ""
    types: int = 0
    severities: dict[str, float] = {}  # noqa: RUF012 - a record copies its defaults
    pass_rule: PassRule | None = None
    fault: str = ""  # why a saved file, edited by hand, cannot be used


def load_profile(name: str | Path) -> Profile:
    """A shipped profile by its name, else a file, else a saved profile by its name."""
    if isinstance(name, str) and name.lower() in shipped_names():
        return shipped(name.lower())
    path = Path(name)
    if path.is_file():
        return read_profile(path, path.as_posix())
    if _saved(str(name)):
        return profile_named(str(name))
    raise InputError(f"{name} is neither a file nor a profile's name; those are {', '.join(profile_names())}")


def read_profile(path: Path, name: str) -> Profile:
    if path.stat().st_size > _LARGEST:
        raise InputError(f"{name} is over {_LARGEST // 10**6} MB, too large for a profile; is it the right file?")
    return parse_profile(path.read_bytes(), name)


def profile_folder() -> Path:
    return settings_folder() / "profiles"


def profile_names() -> list[str]:
    """The shipped ones, then the saved ones."""
    saved = (path.stem for path in profile_folder().glob("*.xml") if path.stem.lower() not in shipped_names())
    return [*shipped_names(), *sorted(saved, key=str.casefold)]


def _saved(name: str) -> Path | None:
    """In any letter case, as on Windows and macOS."""
    return next((path for path in profile_folder().glob("*.xml") if path.stem.casefold() == name.casefold()), None)


def _require_saved(name: str) -> Path:
    if path := _saved(name):
        return path
    raise NotFoundError(f"there is no saved profile {name!r}; it may have been deleted")


def profile_named(name: str) -> Profile:
    """A shipped or a saved profile. The name is never taken for a path, so it may come from a browser."""
    if name.lower() in shipped_names():
        return shipped(name.lower())
    path = _require_saved(name)
    return read_profile(path, path.name)


def profile_text(name: str) -> str:
    """Its XML as it was written, with the comments."""
    if name.lower() in shipped_names():
        return shipped_xml(name.lower())
    from mqmkit.formats.base import InputFile
    from mqmkit.formats.text import open_text

    path = _require_saved(name)
    with open_text(InputFile(path.name, path), None) as text:
        return text.read(_LARGEST)


def summary_of(profile: Profile, name: str) -> ProfileSummary:
    saved = name.lower() not in shipped_names()
    return ProfileSummary(
        name, saved, profile.root.description, len(profile.types), dict(profile.severities), profile.pass_rule
    )


def summaries() -> list[ProfileSummary]:
    found = []
    for name in profile_names():
        try:
            found.append(summary_of(profile_named(name), name))
        except InputError as error:
            found.append(ProfileSummary(name, True, fault=str(error)))
    return found


def save_profile(name: str, xml: str, *, overwrite: bool) -> Profile:
    """Existing projects keep their frozen copy."""
    if not _NAME.fullmatch(name) or PureWindowsPath(name).is_reserved():
        raise InputError("a profile's name takes up to 60 letters, digits, spaces, hyphens and full stops")
    if name.lower() in shipped_names():
        raise InputError(f"{name} is a shipped profile, which stays as it is; save yours under another name")
    if (existing := _saved(name)) and not overwrite:
        raise ConflictError(f"there is already a profile named {existing.stem!r}")
    parse_profile(xml, "XML")
    root = etree.fromstring(xml.encode(errors="replace"), etree.XMLParser(resolve_entities=False, encoding="utf-8"))
    path = existing or profile_folder() / f"{name}.xml"
    root.set(next((str(key) for key in root.attrib if key.lower() == "name"), "name"), path.stem)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True, pretty_print=True))
        draft.replace(path)
    return profile_named(name)


def delete_profile(name: str) -> None:
    _require_saved(name).unlink()
