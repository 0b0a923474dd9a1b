"""The XML formats: XLIFF in its versions and dialects, and TMX. Glossaries are in `tbx`."""

from mqmkit.formats.base import Format
from mqmkit.formats.xml import reading
from mqmkit.formats.xml.stream import root_of

FORMATS = (Format("xliff", "XLIFF", (".xlf", ".xliff"), lambda head: root_of(head)[0] == "xliff", reading.read),)
