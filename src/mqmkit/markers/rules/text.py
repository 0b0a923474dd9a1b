"""Tell the prose of a text from its links, placeholders, tags and escapes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from mqmkit.core.languages import primary
from mqmkit.core.model import CODE, Record, Span
from mqmkit.markers.rules.icu import Argument, read_arguments

# Quick tests. Each alternative starts with one character, not a class, which lets `re` skip all the others.
_SPECIAL = re.compile(r"%|\{|\$|<|&|@|\\|://|\.(?:(?<=www\.)|(?:com|org|net|gov|edu|io)\b)|u[02f][0-9e]|_x0")
_MAY_LINK = re.compile(r"@|://|\.(?:(?<=www\.)|com|org|net|gov|edu|io)")
_MAY_ESCAPE = re.compile(r"&|\\|u[02f][0e]|_x0")
# An address ends where a script without spaces, or its punctuation, begins.
_URL_PART = r"[^\s<>\"\\()\[\]«»\u0600-\u06ff\u0e00-\u0eff\u2000-\u2bff\u3000-\ud7af\ufe00-\uffff]"
_LINK = re.compile(
    r"(?:(?<![A-Za-z])(?:[A-Za-z][a-z]{1,15}|HTTPS?)://|(?<![A-Za-z0-9.])www\.)"
    rf"(?:{_URL_PART}|\({_URL_PART}{{0,99}}\))+(?<![.,;:!?'*।])"
    r"|(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]{1,64}@(?:[A-Za-z0-9äöüé-]{1,63}\.){1,8}[A-Za-z]{2,24}"
    rf"|(?<![A-Za-z0-9.@-])(?P<bare>(?:[A-Za-z0-9-]{{1,63}}\.){{1,4}}(?:com|org|net|gov|edu|io)(?:\.[a-z]{{2}})?)"
    rf"(?![A-Za-z0-9])(?:/{_URL_PART}*(?<![.,;:!?'*।]))?"
)
_ESCAPE = re.compile(
    r"\\u[0-9a-fA-F]{4}|(?<![0-9])u(?:00[0-9a-f]{2}|20[0-26][0-9a-f]|feff)(?![0-9]{3})|_x00[0-9A-F]{2}_|\\[nrt\"]"
    r"|&(?:amp;)?(?:amp|lt|gt|quot|apos|nbsp|[a-zA-Z](?:uml|acute|grave|circ)|szlig|[mn]dash|#\d{2,6}|#x[0-9a-fA-F]{2,5});"
)
_PLACEHOLDER = re.compile(
    r"(?=[%{$])(?:%%|%#@\w+@|%[A-Z][A-Z_0-9]{2,}%"
    # After a digit it is a percentage, as in the German "100%ig".
    r"|(?:(?<!\d)|(?<=%\d)|(?=%(?:\d+\$|\(|[sd@](?![a-zäöü]))))%(?:(?P<index>\d{1,3})\$|\((?P<name>[\w.-]+)\)|<(?P<ruby>\w+)>)?"
    r"(?P<format>[-+#0']{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh?|ll?|[qLzjt])?(?P<type>[diuoxXfFeEgGcsSp@]))"
    r"|(?<![\d%])%L?(?P<qt>[1-9])(?![\d$]|[.,]\d)"
    r"|\{\{[^{}\n]{1,99}\}\}|[%$]?\{(?:[\w$.\[\]-]{1,99}(?:![rsa])?(?:\s?[:,][^{}\n]{0,40})?| \$?[\w.-]{1,99} |)\}"
    r"|\$\(\w+\)|\$[A-Za-z_]\w{0,63}\$)"
)
_DATE_FORMAT = re.compile(r"%(?<![\w%]%)[-_]?[YyHIMmBbAa](?![A-Za-z])")  # strftime: each locale picks its own fields
_RARE_TYPES = frozenset("oXFeEgGcSpi")
_PERCENT_FIRST = frozenset({"tr", "eu", "ku", "az", "fa"})  # %5 is five percent
_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]{0,40}|\d{1,2})((?:\s+[\w:-]+\s*=[^<>]{1,999})?\s{0,9}/?)>")
_VOID = frozenset({"br", "hr", "img", "wbr", "input"})
_HTML = _VOID | {"a", "b", "i", "u", "p", "em", "strong", "span", "div", "li", "ul", "ol", "code", "sub", "sup"}


class Piece(NamedTuple):
    """Something in a text that is not prose."""

    span: Span
    text: str
    key: str  # equal for two pieces that do the same
    # A tag is open, close or standalone; a placeholder may be numbered, unnumbered (printf) or qt; a link may be bare.
    role: str = ""
    argument: int = 0  # the argument that a printf placeholder takes, from 1


class Text(Record, frozen=True):
    raw: str
    prose: str  # as long as `raw`, with U+FFFC in place of each character of a piece
    tag: str  # the language, or empty
    language: str  # its primary subtag
    links: Sequence[Piece] = ()
    escapes: Sequence[Piece] = ()
    placeholders: Sequence[Piece] = ()
    tags: Sequence[Piece] = ()
    arguments: Sequence[Argument] = ()  # ICU's plural and select
    date_format: bool = False


def read_text(raw: str, tag: str) -> Text:
    return _read_special(raw, tag) if _SPECIAL.search(raw) else Text(raw, raw, tag, primary(tag))


@lru_cache(maxsize=256)  # a source comes again for each system and language
def _read_special(raw: str, tag: str) -> Text:
    language = primary(tag)
    addresses = _LINK.finditer(raw) if _MAY_LINK.search(raw) else ()
    links = [Piece(m.span(), m[0], _link_key(m[0]), "bare" if m["bare"] else "") for m in addresses]
    prose = masked(raw, [link.span for link in links])
    escapes = [Piece(m.span(), m[0], m[0]) for m in _ESCAPE.finditer(prose)] if _MAY_ESCAPE.search(prose) else []
    arguments, syntax = read_arguments(prose)
    prose = masked(masked(prose, [escape.span for escape in escapes]), syntax)
    placeholders = _placeholders(prose, raw, language)
    prose = masked(prose, [placeholder.span for placeholder in placeholders])
    tags = _tags(prose, raw)
    prose = masked(prose, [piece.span for piece in tags])
    return Text(
        raw, prose, tag, language, links, escapes, placeholders, tags, arguments, bool(_DATE_FORMAT.search(prose))
    )


def masked(text: str, spans: Sequence[Span]) -> str:
    """The text with U+FFFC over spans that are in order and do not overlap."""
    if not spans:
        return text
    parts, at = [], 0
    for start, end in spans:
        parts += [text[at:start], CODE * (end - start)]
        at = end
    return "".join([*parts, text[at:]])


def _link_key(link: str) -> str:
    host, _, path = re.sub("(?i)^https?://", "", link).partition("/")
    return f"{host.lower().removeprefix('www.')}/{path}".rstrip("/")


def _placeholders(prose: str, raw: str, language: str) -> list[Piece]:
    found, unnumbered = [], 0
    for match in _PLACEHOLDER.finditer(prose):
        span, text = match.span(), raw[match.start() : match.end()]
        in_word = match["type"] in _RARE_TYPES and len(text) == 2 and prose[span[1] : span[1] + 1].isalpha()  # %FM, %of
        if in_word and prose[span[1]].isascii():
            continue
        if text == "%%" or (match["qt"] and language in _PERCENT_FIRST and not re.search("%1(?!\\d)", prose[:999])):
            continue
        if not match["type"]:
            # {0:N2} and {day, date, short} may be formatted another way in the target.
            key = re.sub(r"(?<=\w)[:,!][^{}]*(?=\}$)|\s", "", text)
            found.append(Piece(span, text, key, "qt" if match["qt"] else ""))
            continue
        conversion = match["format"].lstrip("-+#0123456789'.").replace("i", "d")
        if name := match["name"] or match["ruby"]:
            found.append(Piece(span, text, f"%({name}){conversion}"))
        elif match["index"]:
            found.append(Piece(span, text, conversion, "numbered", int(match["index"])))
        else:
            unnumbered += 1
            found.append(Piece(span, text, conversion, "unnumbered", unnumbered))
    return found


def _tags(prose: str, raw: str) -> list[Piece]:
    matches = list(_TAG.finditer(prose))
    closed = {match[2].lower() for match in matches if match[1]}
    tags = []
    for match in matches:
        name = match[2].lower()
        if match[3].strip() or name in closed or match[2] in _HTML or name in _VOID:  # but <Unknown> is prose
            role = "standalone" if name in _VOID or match[3].endswith("/") else "close" if match[1] else "open"
            tags.append(Piece(match.span(), raw[match.start() : match.end()], name, role))
    return tags
