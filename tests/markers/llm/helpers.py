from contextlib import closing

from mqmkit.core.marking import MarkOptions, Usage
from mqmkit.core.model import Segment, Translation
from mqmkit.core.profile_xml import shipped
from mqmkit.markers import llm
from mqmkit.markers.base import Item, Setup


class Cache(dict):
    put = dict.__setitem__


def pair(target, source="Take 2 tablets.", codes=(), **segment):
    return Translation(Segment("1", source, source_lang="en", codes=codes, **segment), target, "", "de", codes)


def marker(server, *, profile=None, mode="mqm", glossary=(), replies=None, notify=print, **options):
    options = MarkOptions(**{"markers": ("llm",), "model": "fake", "base_url": server and server.url} | options)
    return closing(llm.create(Setup(profile or shipped("core"), options, mode, glossary, cache=replies, notify=notify)))


def item(given):
    return given if isinstance(given, Item) else Item(pair(given) if isinstance(given, str) else given)


def mark(server, *given, **options):
    with marker(server, **options) as own:
        return own.mark([item(each) for each in given])


def used(outcomes):
    return sum((outcome.usage for outcome in outcomes), Usage())
