"""Find the sources that one system translates in more than one way."""

from collections import Counter
from collections.abc import Iterable

from mqmkit.core.model import DEFAULT_SYSTEM, Translation

_RIVALS = 4  # so many translations of one source are the work of several systems, if the file names none


def _key(translation: Translation) -> int:
    # A note or a length limit can be the very reason for another translation.
    segment = translation.segment
    return hash((translation.system, translation.target_lang, segment.source, segment.note, segment.max_length))


def _plain(text: str) -> str:
    return " ".join(text.split())


class Variants:
    def __init__(self, translations: Iterable[Translation]) -> None:
        first: dict[int, str] = {}
        repeated: dict[int, Counter[str]] = {}
        rivals: set[int] = set()
        for translation in translations:
            if not translation.segment.source or translation.empty or translation.target == translation.segment.source:
                continue
            if (key := _key(translation)) not in first:
                first[key] = translation.target
            else:
                counts = repeated.setdefault(key, Counter([_plain(first[key])]))
                counts[_plain(translation.target)] += 1
                if len(counts) >= _RIVALS and translation.system in ("", DEFAULT_SYSTEM):
                    rivals.add(key)
        self._usual = {
            key: own.most_common(1)[0][0] for key, own in repeated.items() if len(own) > 1 and key not in rivals
        }

    def usual(self, translation: Translation) -> str | None:
        """The commonest translation of its source (of equals, the first), if that is not its own."""
        usual = self._usual.get(_key(translation)) if self._usual else None
        return None if usual is None or usual == _plain(translation.target) else usual
