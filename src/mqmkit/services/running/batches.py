"""Work off a run's batches. A batch's results and its being done are stored together, and only once."""

import queue
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from multiprocessing.pool import ThreadPool
from threading import Event

from msgspec.structs import replace

from mqmkit.core.marking import Run, RunState, RunTotals, Usage
from mqmkit.core.model import Rating, Translation
from mqmkit.core.scoring import band, scored
from mqmkit.markers.base import Item, RunIncomplete
from mqmkit.markers.gate import Judged, judge
from mqmkit.services.editing import rewrite
from mqmkit.services.running.crew import Crew, Marked
from mqmkit.store import projects, proposals, runs
from mqmkit.store.database import Db, Store
from mqmkit.store.positions import chunks, touch
from mqmkit.store.projects import Project

Progress = Callable[[Run], None]


def store_results(store: Store, run_id: int, finished: Sequence[Sequence[Marked]]) -> Run:
    with store.write() as db:
        run = runs.get(db, run_id, lock=True)
        project = projects.get(db, run.project_id)
        fresh = runs.claim(db, run_id, [[own.translation.position for own in batch] for batch in finished])
        marked = [own for batch in finished for own in batch]
        judged = {
            own.translation.position: judge(own.translation, own.outcomes, project.profile, run.options.threshold)
            for own in marked
            if own.translation.position in fresh
        }
        used = {issue.type for own in judged.values() for issue in own.rating.issues}
        if lacking := used - project.profile.types.keys():
            projects.add_types(db, project.id, lacking)
            project = projects.get(db, project.id)
        written: dict[int, Judged] = {}
        touch(db, project.id, judged)  # from here on, no mark of these becomes disputed
        disputed = proposals.disputed(db, project.id, run.layer, list(judged))

        def unless_reviewed(translation: Translation, present: Rating) -> Rating | None:
            if present.state == "reviewed" or translation.position in disputed:
                return None
            new = (written.setdefault(translation.position, judged[translation.position])).rating
            same = [replace(issue, id=0) for issue in present.issues] == list(new.issues)
            return replace(new, issues=present.issues) if same else new  # the same marks keep their ids

        assert run.change is not None
        rewrite(db, project, run.layer, list(judged), run.change, unless_reviewed)
        runs.add_log(db, run_id, {position: own.log for position, own in written.items()})
        usage = sum((o.usage for own in marked for o in own.outcomes.values() if o.usage != _FREE), run.totals.usage)
        totals = replace(run.totals, usage=usage, kept=run.totals.kept + len(judged) - len(written))
        results = [(own.translation, written[at]) for own in marked if (at := own.translation.position) in written]
        run = replace(run, totals=_with_results(totals, results, project))
        runs.save(db, run)
    return run


_FREE = Usage()


def _with_results(totals: RunTotals, results: Sequence[tuple[Translation, Judged]], project: Project) -> RunTotals:
    segments, words = list(totals.band_segments), list(totals.band_words)
    for translation, own in results:
        score = scored(own.rating, translation, project.profile, project.mode).score
        if score is not None:
            segments[band(score)] += 1
            words[band(score)] += translation.segment.words or 0
    logged = Counter(entry.kind for _, own in results for entry in own.log)
    return replace(
        totals,
        rated=totals.rated + len(results) - logged["failed"],
        failed=totals.failed + logged["failed"],
        issues=totals.issues + sum(len(own.rating.issues) for _, own in results),
        gated=totals.gated + logged["gated"],
        discarded=totals.discarded + logged["discarded"],
        band_segments=tuple(segments),
        band_words=tuple(words),
    )


def end_run(db: Db, run_id: int, state: RunState, error: str = "") -> Run:
    """The first end counts: a run that was cancelled stays so."""
    run = runs.get(db, run_id, lock=True)
    if runs.beat(db, run_id):
        runs.save(db, replace(run, error=error))
        runs.set_state(db, run_id, "incomplete" if state == "done" and run.totals.failed else state)
    return runs.get(db, run_id)


def work_off(store: Store, run: Run, crew: Crew, cancelled: Event, progress: Progress) -> None:
    with store.read() as db:
        batches = _loaded(runs.remaining(db, run.id), crew)

    def deliver(finished: list[list[Marked]]) -> None:
        if finished:
            progress(store_results(store, run.id, finished))

    if crew.concurrency > 1:
        _side_by_side(batches, crew, cancelled, deliver)
        return
    for items in batches:  # a computing thread would starve this one of the interpreter at each row that it stores
        if cancelled.is_set():
            return
        deliver([crew.mark(items)])


def _loaded(batches: list[list[int]], crew: Crew) -> Iterator[list[Item]]:
    """Small batches are read many at a time."""
    for group in chunks(batches, max(1, 128 // crew.batch_size)):
        items = {item.translation.position: item for item in crew.items([at for batch in group for at in batch])}
        yield from ([items[at] for at in batch] for batch in group)


def _side_by_side(
    batches: Iterator[list[Item]], crew: Crew, cancelled: Event, deliver: Callable[[list[list[Marked]]], None]
) -> None:
    """Threads mark, and this one stores. The pool's threads are daemons, so Ctrl-C waits for no hanging request."""
    results: queue.SimpleQueue[list[Marked] | BaseException] = queue.SimpleQueue()
    ending = Event()
    error: BaseException | None = None
    under_way = 0
    finished: list[list[Marked]] = []

    def mark(items: list[Item]) -> list[Marked]:
        return [] if ending.is_set() else crew.mark(items)

    def collect(wait: float) -> None:
        nonlocal under_way, error
        with suppress(queue.Empty):
            while True:
                result = results.get(timeout=wait)
                under_way, wait = under_way - 1, 0
                if isinstance(result, BaseException):
                    error = error or result
                    ending.set()
                elif result:
                    finished.append(result)

    with ThreadPool(crew.concurrency) as pool:
        try:
            # After a spent budget the requests under way are paid for, so their replies are waited for.
            while not cancelled.is_set() and (error is None or isinstance(error, RunIncomplete)):
                for items in islice(batches, 0 if error else 2 * crew.concurrency - under_way):
                    pool.apply_async(mark, (items,), callback=results.put, error_callback=results.put)
                    under_way += 1
                if not under_way:
                    break
                collect(0.2)
                deliver(finished)
                finished.clear()
        finally:
            ending.set()
            collect(0)
            deliver(finished)
    if error:
        raise error
