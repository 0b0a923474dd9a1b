"""The markers of one run, set up for its project: positions in, outcomes out."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from mqmkit.core.marking import MarkOptions, Usage
from mqmkit.core.model import Notify, Record, Term, Translation
from mqmkit.markers import table
from mqmkit.markers.base import Item, Marker, Memory, Outcome, ReplyCache, Setup
from mqmkit.services.running.memory import lessons_for
from mqmkit.store import projects, texts, translations
from mqmkit.store.database import Store
from mqmkit.store.projects import Project
from mqmkit.store.replies import Replies


class Marked(Record, frozen=True):
    translation: Translation
    outcomes: dict[str, Outcome]  # by marker


class Crew:
    def __init__(self, store: Store, project: Project, markers: Sequence[Marker], memory: Memory | None) -> None:
        self._store, self._project, self._markers, self._memory = store, project, markers, memory
        self.batch_size = min(marker.batch_size for marker in markers)
        self.concurrency = max(marker.concurrency for marker in markers)
        self._neighbours = max(marker.neighbours for marker in markers)
        with store.read() as db:
            self._documents = translations.documents(db, project.id) if self._neighbours else {}

    def items(self, positions: Sequence[int]) -> list[Item]:
        with self._store.read() as db:
            batch = translations.read(db, self._project.id, positions, ())
            if not self._neighbours:
                return [Item(translation) for translation in batch]
            around = [self._around(translation) for translation in batch]
            wanted = sorted({position for before, after in around for position in before + after})
            near = {own.position: own for own in translations.read(db, self._project.id, wanted, ())}
        return [
            Item(
                translation,
                tuple(near[at] for at in before),
                tuple(near[at] for at in after),
                self._memory.examples(translation) if self._memory else (),
            )
            for translation, (before, after) in zip(batch, around, strict=True)
        ]

    def _around(self, translation: Translation) -> tuple[list[int], list[int]]:
        document = self._documents[translation.system, translation.target_lang, translation.segment.doc]
        at = bisect_left(document, translation.position)
        return document[max(0, at - self._neighbours) : at], document[at + 1 : at + 1 + self._neighbours]

    def mark(self, items: Sequence[Item]) -> list[Marked]:
        """An empty target goes to no marker, and one that a marker failed on goes to no further one."""
        marked = [Marked(item.translation, {}) for item in items]
        open_ = [(item, own) for item, own in zip(items, marked, strict=True) if not item.translation.empty]
        for marker in self._markers:
            outcomes = marker.mark([item for item, _ in open_]) if open_ else []
            for (_, own), outcome in zip(open_, outcomes, strict=True):
                own.outcomes[marker.name] = self._memory.sifted(own.translation, outcome) if self._memory else outcome
            open_ = [(item, own) for item, own in open_ if own.outcomes[marker.name].failure is None]
        return marked

    def estimate(self, items: Sequence[Item]) -> Usage:
        sent = [item for item in items if not item.translation.empty]
        return sum((marker.estimate(sent) for marker in self._markers if sent), Usage())


@contextmanager
def crew_for(
    store: Store,
    project: Project,
    options: MarkOptions,
    notify: Notify,
    cache: ReplyCache | None = None,
    terms: Sequence[Term] | None = None,
) -> Iterator[Crew]:
    """`cache` and `terms` stand in for the project's own reply cache and glossary."""

    def in_scope() -> Iterator[Translation]:
        everything = translations.stream(store, project.id, project.size, ())
        return (translation for translation in everything if translation.in_scope(project.settings.unfinished))

    with store.read() as db:
        glossary = projects.glossary(db, project.id) if terms is None else terms
    cache = (cache or Replies(store, project.id)) if options.cache else None
    memory = lessons_for(store, project) if options.memory and project.mode == "mqm" else None
    repeats = partial(texts.repeats, store, project)
    setup = Setup(project.profile, options, project.mode, glossary, in_scope, cache, notify, memory, repeats)
    with ExitStack() as stack:
        markers = []
        for name in table.expanded(options.markers, project.mode):
            markers.append(marker := table.create(name, setup))
            stack.callback(marker.close)
        yield Crew(store, project, markers, memory)
