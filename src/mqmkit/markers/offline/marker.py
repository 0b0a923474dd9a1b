"""The offline marker as a run sees it: translations in, findings out."""

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from threading import Lock

from mqmkit.core.kinds import type_for
from mqmkit.core.model import Translation
from mqmkit.core.words import WORD
from mqmkit.markers.base import Finding, Item, Marker, Outcome, Setup
from mqmkit.markers.offline.convert import converted
from mqmkit.markers.offline.encoder import Encoder, Words
from mqmkit.markers.offline.exemptions import Exemptions
from mqmkit.markers.offline.head import RATED
from mqmkit.markers.offline.languages import known
from mqmkit.markers.offline.model import Judged, Model, bounded
from mqmkit.markers.offline.pieces import UNKNOWN
from mqmkit.markers.offline.reasons import reason
from mqmkit.markers.offline.survey import Group, Survey

_INSTEAD = "use --marker rules or --marker llm"
_USUAL_THRESHOLD = 50  # for a type without one, as in translate5's catalogs: else every faint doubt would count
_LOGGED_FROM = 30  # a finding below its threshold is still worth a line in the run's log from here
_KEPT_WORDS = 60_000  # of texts that recur, at 3 kB a word
_KEPT_ALONE = 50_000  # judged translations that have no rivals, in case they recur
_CHARACTERS_AT_ONCE = 40_000


class OfflineMarker(Marker):
    name = "offline"

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._folder = converted(setup.options.encoder, setup.notify)
        self._lowest = {kind: _lowest_probability(setup, kind) for kind in RATED}
        self._kept: OrderedDict[str, Words] = OrderedDict()
        self._kept_words = 0
        self._exemptions = Exemptions(setup)
        self._judged: dict[Group, dict[str, list[Judged]]] = {}
        self._alone: deque[Group] = deque()  # rivals stay: each may come much later, and would have all judged again
        self._lock = Lock()  # the encoder already uses every core
        self._open = ExitStack()

    @cached_property
    def _encoder(self) -> Encoder:
        encoder = Encoder(self._folder)
        self._open.callback(encoder.close)
        return encoder

    @cached_property
    def _model(self) -> Model:
        return Model()

    @cached_property
    def _survey(self) -> Survey:
        return Survey(self._setup.translations)

    def mark(self, items: Sequence[Item]) -> list[Outcome]:
        translations = [item.translation for item in items]
        settled = [_without_model(translation) for translation in translations]
        with self._lock:
            self._judge(self._survey.group(own) for own, done in zip(translations, settled, strict=True) if not done)
            outcomes = [done or self._outcome(own) for own, done in zip(translations, settled, strict=True)]
            while len(self._alone) > _KEPT_ALONE:
                del self._judged[self._alone.popleft()]
        return outcomes

    def close(self) -> None:
        with self._lock:
            self._open.close()
            self._kept.clear()

    def _judge(self, groups: Iterable[Group]) -> None:
        """Rivals are judged together when the first comes up, so that none is encoded twice."""
        new = [group for group in dict.fromkeys(groups) if group not in self._judged]
        lowest = min(self._lowest.values()) / 100 - 0.005
        for part in bounded(new, lambda g: sum(len(g.source) + len(text) for text in g.targets), _CHARACTERS_AT_ONCE):
            encoded = self._encoded(text for group in part for text in (group.source, *group.targets))
            words = {text: own for text, own in encoded.items() if _legible(own)}
            self._judged.update({group: {} for group in part})
            self._alone += (group for group in part if len(group.targets) == 1)
            legible = [group for group in part if group.source in words]
            inputs = [(words[g.source], [words[text] for text in g.targets if text in words]) for g in legible]
            for (number, target), marks in self._model.judge(inputs).items():
                self._judged[legible[number]][target] = [mark for mark in marks if mark.probability >= lowest]

    def _outcome(self, translation: Translation) -> Outcome:
        marks = self._judged[self._survey.group(translation)].get(translation.target)
        if marks is None:
            return Outcome(failure=f"the offline marker does not know the script of this text; {_INSTEAD}")
        return Outcome(tuple(self._findings(translation, marks)))

    def _findings(self, translation: Translation, marks: list[Judged]) -> Iterator[Finding]:
        for judged in marks:
            mark, percent = judged.mark, min(99, round(100 * judged.probability))
            if percent >= self._lowest[mark.kind] and not self._exemptions.cover(translation, mark):
                severity = "major" if mark.major else "minor"
                yield Finding(mark.span, reason(translation, judged), mark.kind, "", severity, percent, mark.side)

    def _encoded(self, texts: Iterable[str]) -> dict[str, Words]:
        wanted = list(dict.fromkeys(texts))
        found = {text: self._kept[text] for text in wanted if text in self._kept}
        for text in found:
            self._kept.move_to_end(text)
        for words in self._encoder.encode([text for text in wanted if text not in found]):
            found[words.text] = words
            if self._survey.recurs(words.text):
                self._kept[words.text] = words
                self._kept_words += len(words)
        while self._kept_words > _KEPT_WORDS:
            self._kept_words -= len(self._kept.popitem(last=False)[1])
        return found


def _lowest_probability(setup: Setup, kind: str) -> float:
    threshold = setup.options.threshold
    if threshold is None:
        profile, node = setup.profile.with_type(type_for(setup.profile, kind))
        if not (threshold := profile.types[node.path].threshold):
            return _USUAL_THRESHOLD
    return min(threshold, _LOGGED_FROM)


def _without_model(translation: Translation) -> Outcome | None:
    """The outcome where there is nothing that the model could compare."""
    source = translation.segment.source
    if source is None:
        return Outcome(failure="the offline marker needs the source text; give it with --source")
    for language in (translation.target_lang, translation.segment.source_lang):
        if not known(language):
            return Outcome(failure=f"the offline marker does not know the language {language!r}; {_INSTEAD}")
    # Codes and signs alone are the rules' business. A sign may also rightly stand for a word, as & does.
    in_source = list(WORD.finditer(source))
    if not WORD.search(translation.target):
        if len(in_source) < 3:
            return Outcome()
        span = in_source[0].start(), in_source[-1].end()
        return Outcome((Finding(span, "The translation has no words", "omission", severity="major", side="source"),))
    return None if in_source else Outcome()


def _legible(words: Words) -> bool:
    """Catches a script that the encoder has never seen, where the file names no language."""
    unknown = [rarest == UNKNOWN for word, rarest in zip(words.strings(), words.rarest, strict=True) if word.isalpha()]
    return bool(len(words)) and not (len(unknown) > 2 and sum(unknown) > 0.8 * len(unknown))
