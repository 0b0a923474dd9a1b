"""The share of recorded LLM quotes that are located, and a check that each located span is its quote.

MQMKIT_DATA=FOLDER python benchmarks/quotes.py
"""

import json
import lzma
import os
import re
import sys
import time
import unicodedata
from collections import Counter
from pathlib import Path

from mqmkit.markers.locate import locate, places


def normalised(text):
    """Written apart from the locator's own, so that it can disagree."""
    text = unicodedata.normalize("NFKC", re.sub("['‘’‚‹›`´“”„«»「」『』]", '"', text)).casefold()
    kept = (c for c in text if not c.isspace() and unicodedata.category(c) != "Cf")
    return "".join("-" if unicodedata.category(c) == "Pd" else c for c in kept).replace("'", '"')


def main():
    with lzma.open(Path(os.environ["MQMKIT_DATA"], "spans", "llm-quotes.jsonl.xz"), "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    began = time.perf_counter()
    spans = [locate(row["target"], row["quote"]) for row in rows]
    seconds = time.perf_counter() - began
    counts, wrong = Counter(), []
    for row, span in zip(rows, spans, strict=True):
        target, quote = row["target"], row["quote"]
        if span:
            found = target[slice(*span)]
            counts["located in the target: " + ("exactly" if found == quote else "after normalising")] += 1
            if normalised(found) != normalised(quote):
                wrong.append((quote, found))
        elif places(target, quote):
            counts["not located: several places, and no context was recorded"] += 1
        elif places(row["source"], quote):
            counts["not located: only in the source"] += 1
        else:
            counts["not located: in neither text"] += 1
    for name, count in sorted(counts.items()):
        print(f"{count:7,} {count / len(rows):6.1%}  {name}")
    located = sum(span is not None for span in spans)
    print(f"{located:,} of {len(rows):,} located ({located / len(rows):.1%}) in {seconds:.2f} s")
    print(f"{len(wrong)} located spans differ from their quote", *wrong, sep="\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
