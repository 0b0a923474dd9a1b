"""Translations that nobody rated and that are taken as free of errors."""

import random
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path

import polib

from mqmkit.core.languages import primary
from mqmkit.markers.offline.languages import known
from training.corpus import Example

PACKAGES = ("django", "allauth", "rest_framework", "sphinx", "wagtail")
WIDELY_USED = "ar cs da de el es fi fr he hi hu id is it ja ko nl pl pt ro ru sv th tr uk vi zh"


def interface_strings() -> list[Example]:
    """Strings that shipped, from the catalogs of permissively licensed packages."""
    by_language: dict[str, dict[str, str]] = defaultdict(dict)
    for package in PACKAGES:
        for path in sorted(Path(find_spec(package).origin).parent.rglob("*.mo")):
            language = primary(path.parent.parent.name.partition("@")[0])
            if language != "en" and known(language):
                for entry in polib.mofile(str(path)):
                    source, target = " ".join(entry.msgid.split()), " ".join(entry.msgstr.split())
                    # A name may stay as it is; a whole sentence that did was not translated.
                    if target and 2 < len(source) < 220 and (source != target or source.count(" ") < 2):
                        by_language[language].setdefault(source, target)
    rng = random.Random(0)
    examples = []
    for language, strings in sorted(by_language.items()):
        quota = 900 if language in WIDELY_USED.split() else 150
        short = [source for source in strings if source.count(" ") < 4]
        long = [source for source in strings if source.count(" ") >= 4]
        for sources, wanted in ((short, quota * 2 // 5), (long, quota * 3 // 5)):
            for source in rng.sample(sources, min(wanted, len(sources))):
                examples.append(Example("interface", source, "en", language, source, strings[source], [[]]))
    return examples


def everyday_sentences() -> list[Example]:
    """Sentences that a language model wrote for this: the rated data has little but news, talks and medicine."""
    examples = []
    for line in Path(__file__).with_name("everyday.tsv").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            languages = line[1:].split("\t")
            continue
        texts = list(zip(languages, line.split("\t"), strict=True))
        english, others = texts[0], texts[1:]
        pairs = [(english, other) for other in others] + list(zip(others, [english, *others], strict=False))[:3]
        examples += [Example("everyday", english[1], a, b, source, target, [[]]) for (a, source), (b, target) in pairs]
    return examples
