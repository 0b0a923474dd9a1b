"""How fast the rules are, on the TED en-de file and on segments of the greatest length.

MQMKIT_DATA=FOLDER python benchmarks/rules_speed.py
"""

import os
import random
import string
import time
from pathlib import Path

from mqmkit.core.limits import SEGMENT_CHARACTERS
from mqmkit.core.model import Segment, Term, Translation
from mqmkit.core.profile_xml import shipped
from mqmkit.markers import rules
from mqmkit.markers.base import Item, Setup

REPEATED = [
    *"a1({<%\"„ &万é'@.",
    "1 ",
    "1,",
    "a ",
    "a.",
    "a@",
    "a-",
    "%s ",
    "<b>",
    "<a b=",
    "www.",
    "http://a(",
    "Ã¶",
    "Ã",
]
REPEATED += [
    "{n, plural, one {",
    "{a, b, ",
    "1 million ",
    "1万",
    "the house ",
    "дa",
    "a, ",
    "Haus ",
    "\ufffc",
    "¿a",
    "  a",
]


def seconds(pairs, glossary=()) -> tuple[float, float]:
    """Processor time to set up, and to mark."""
    translations = [Translation(Segment("1", s, source_lang="en"), t, system, "de") for system, s, t in pairs]
    start = time.process_time()
    marker = rules.create(Setup(shipped("core"), glossary=glossary, translations=lambda: translations))
    ready = time.process_time()
    marker.mark([Item(translation) for translation in translations])
    return ready - start, time.process_time() - ready


def main() -> None:
    text = (Path(os.environ["MQMKIT_DATA"]) / "wmt-mqm/mqm_ted_ende.tsv").read_text(encoding="utf-8")
    rows = [line.split("\t") for line in text.replace("<v>", "").replace("</v>", "").splitlines()[1:]]
    pairs = list({(row[0], row[3]): (row[0], row[5], row[6]) for row in rows}.values())
    print(f"TED, {len(pairs):,} translations: {len(pairs) / seconds(pairs)[1]:,.0f} a second")

    rng = random.Random(1)
    made_up = ["".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(100_000)]
    glossary = [Term(word, word[::-1]) for word in made_up[4:]]
    glossary += [
        Term("house", "Haus"),
        Term("light", "Licht"),
        Term("world", "Welt"),
        Term("house", "Bude", forbidden=True),
    ]
    setup, marking = seconds(pairs, glossary)
    print(f"with 100,000 terms: {setup:.1f} s to index them, then {len(pairs) / marking:,.0f} a second")

    long = {repr(piece): (piece * SEGMENT_CHARACTERS,) * 2 for piece in REPEATED}
    long["TED"] = " ".join(pair[1] for pair in pairs), " ".join(pair[2] for pair in pairs)
    long["numbers"] = tuple(" x ".join(str(rng.randrange(10**6)) for _ in range(20_000)) for _ in range(2))
    cut = SEGMENT_CHARACTERS - 9
    times = {
        name: max(
            seconds([("", s[:cut] + " or 77", t[:cut] + " und 88")], glossary[-4:])[1] for s in (source, long["TED"][0])
        )
        for name, (source, t) in long.items()
    }
    slowest = ", ".join(f"{name} {times[name]:.2f} s" for name in sorted(times, key=times.get, reverse=True)[:3])
    print(f"{SEGMENT_CHARACTERS:,} characters: TED {times['TED']:.2f} s; slowest of {len(times)}: {slowest}")


if __name__ == "__main__":
    main()
