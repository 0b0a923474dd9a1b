"""A project's scorecard."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from mqmkit.analysis.scorecard import Key, Scorecard, Tally, Totals, combined, overall_verdict, tally
from mqmkit.core.errors import InputError
from mqmkit.core.model import Translation
from mqmkit.core.scoring import priceable, signature
from mqmkit.services.intake import place_of
from mqmkit.services.views import View, view_of, viewed, without_repeats
from mqmkit.store import translations
from mqmkit.store.database import Store
from mqmkit.store.positions import block_positions, revisions
from mqmkit.store.projects import Project


def scorecard(store: Store, project: Project, view: View | None = None, *, by_doc: bool = False) -> Scorecard:
    """Quick when asked again: only the blocks that have changed since are read."""
    view = view or view_of(store, project)
    profile = view.profile
    if profile.repeats_cost_once or by_doc:
        parts = [tally(counted(store, project, view), profile, view.unfinished, by_doc)]
    else:
        with store.read() as db:
            blocks = revisions(db, project.id)
        parts = [_block_tallies(store, project.id, view, *block) for block in blocks]

    def totals(tallies: Mapping[Key, Tally]) -> tuple[Totals, ...]:
        return tuple(own.totals(key, profile, view.mode, view.unfinished) for key, own in tallies.items())

    systems = totals(combined(parts, by_doc=False))
    if not systems:
        raise InputError(
            f"{project.name} has no translation of that system and language; check --system, --target-lang"
        )
    return Scorecard(
        signature=signature(profile, view.mode, view.layers, view.excluded_types),
        profile=profile.name,
        mode=view.mode,
        layers=view.layers,
        ignored_layers=view.ignored_layers,
        verdict=overall_verdict(systems, profile),
        provisional=any(own.provisional for own in systems),
        systems=systems,
        documents=totals(parts[0]) if by_doc else (),
    )


def counted(store: Store, project: Project, view: View) -> Iterator[Translation]:
    """The translations as the totals count them. Raises where one in scope cannot be scored."""
    shown = viewed(store, project, view)
    return _scorable(without_repeats(shown, view) if view.profile.repeats_cost_once else shown, view)


@lru_cache(maxsize=8192)
def _block_tallies(store: Store, project_id: int, view: View, number: int, revision: int) -> dict[Key, Tally]:
    with store.read() as db:
        block = translations.read(db, project_id, block_positions(number), view.layers)
    return tally(_scorable(view.apply(block), view), view.profile, view.unfinished, by_doc=False)


def _scorable(shown: Iterable[Translation], view: View) -> Iterator[Translation]:
    for translation in shown:
        if translation.segment.words is None and translation.in_scope(view.unfinished):
            raise _no_source(translation)
        for rating in translation.ratings:
            unpriced = rating.penalty is None and rating.rated and view.mode == "mqm"
            if unpriced and translation.in_scope(view.unfinished) and not priceable(rating.issues):
                raise InputError(
                    f"{place_of(translation.segment)}: an issue has no severity, so it cannot be scored;"
                    f" give one with --default-severity {'|'.join(view.profile.severities)}"
                )
        yield translation


def require_sources(store: Store, project: Project) -> None:
    with store.read() as db:
        if translation := translations.first_without_source(db, project.id, project.settings.unfinished):
            raise _no_source(translation)


def _no_source(translation: Translation) -> InputError:
    cause = "there is no source text, and a score needs its word count"
    return InputError(f"{place_of(translation.segment)}: {cause}; give the sources with --source FILE")
