"""The languages that the encoder knows."""

from functools import lru_cache

from mqmkit.core.languages import primary

# As the encoder's model card lists them.
_LISTED = """
    af am ar as az be bg bn bo bs ca ceb co cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha haw he hi hmn hr ht
    hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms mt my ne nl no ny or pa pl pt ro ru
    rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tl tr tt ug uk ur uz vi wo xh yi yo zh zu
"""
_OTHER_TAGS = "nb nn fil cmn cnr sh prs"
LANGUAGES = frozenset(_LISTED.split()) | frozenset(_OTHER_TAGS.split())
_UNNAMED = ("", "und", "mul")


@lru_cache(maxsize=1024)
def known(tag: str) -> bool:
    """Whether a tag names such a language, or none at all. `deu` and `iw` count as `de` and `he`."""
    language = primary(tag)
    if language in LANGUAGES or language in _UNNAMED:
        return True
    from babel.core import get_global

    return primary(get_global("language_aliases").get(language, language)) in LANGUAGES
