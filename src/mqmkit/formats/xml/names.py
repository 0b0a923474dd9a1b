"""XML namespaces, and short names for the tags in them."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

XLIFF1 = "urn:oasis:names:tc:xliff:document:1.2"
XLIFF2 = "urn:oasis:names:tc:xliff:document:2.0"
ITS = "http://www.w3.org/2005/11/its"
OURS = "urn:mqmkit:1"
SDL = "http://sdl.com/FileTypes/SdlXliff/1.0"
MEMOQ = "MQXliff"
PHRASE = "http://www.memsource.com/mxlf/2.0"
TRANSLATE5 = "http://www.translate5.net/"
SIZE = "urn:oasis:names:tc:xliff:sizerestriction:2.0"
XML = "http://www.w3.org/XML/1998/namespace"

XML_ID, XML_LANG, XML_SPACE = (f"{{{XML}}}{name}" for name in ("id", "lang", "space"))

PREFIXES = {
    ITS: "its",
    "https://www.w3.org/2005/11/its/": "its",  # as the text of XLIFF 2.1 misprints it, and translate5 writes it
    OURS: "mqm",
    SDL: "sdl",
    MEMOQ: "mq",
    PHRASE: "m",
    TRANSLATE5: "translate5",
    SIZE: "slr",
    XML: "xml",
    "http://www.idiominc.com/ws/asset": "iws",
    "okapi-framework:xliff-extensions": "okp",
}


class _ShortNames(dict[Any, str]):
    """`sdl:seg` for a name in a namespace above, the bare name for any other, and "" for a comment's tag."""

    def __missing__(self, tag: object) -> str:
        name = ""
        if isinstance(tag, str):
            namespace, _, name = tag.lstrip("{").rpartition("}")
            if namespace in PREFIXES:
                name = f"{PREFIXES[namespace]}:{name}"
        if len(self) < 10_000:
            self[tag] = name
        return name


SHORT = _ShortNames()


def attributes(element: Element) -> dict[str, str]:
    return {SHORT[name]: value for name, value in element.items()}


def children(element: Element, name: str) -> Iterator[Element]:
    return (child for child in element if SHORT[child.tag] == name)


def add(parent: Element, name: str, values: dict[str, str] | None = None) -> Element:
    """Append an element in its parent's namespace."""
    return etree.SubElement(parent, str(parent.tag).rpartition("}")[0] + "}" + name, values)


def inherited(element: Element, attribute: str) -> str:
    """An attribute's value on the element, else on the nearest ancestor that has it."""
    above: Element | None = element
    while above is not None:
        if (value := above.get(attribute)) is not None:
            return value
        above = above.getparent()
    return ""


def all_text(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""


def whole_number(text: str | None) -> int | None:
    """`98`, `98.4` and `98%` are all 98; anything that is no such number, or negative, is None."""
    try:
        return number if text and (number := int(float(text.rstrip("% ")))) >= 0 else None
    except (ValueError, OverflowError):
        return None
