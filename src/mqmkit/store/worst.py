"""The translations with the lowest scores."""

from collections.abc import Sequence

from sqlalchemy import func, select

from mqmkit.store.database import Db
from mqmkit.store.projects import Project
from mqmkit.store.tables import ratings, translations
from mqmkit.store.translations import in_scope


def worst(
    db: Db, project: Project, layers: Sequence[str], system: str, target_lang: str, limit: int
) -> list[tuple[int, float]]:
    """Positions and their scores below 100, as means over the layers. Of equal scores, the costliest comes first."""
    own, text = ratings.c, translations.c
    scores = (
        select(own.position, func.avg(own.score).label("score"), func.avg(own.penalty).label("penalty"))
        .where(own.project_id == project.id, own.layer.in_(layers))
        .group_by(own.position)
        .having(func.avg(own.score) < 100)
        .subquery()
    )
    query = (
        select(scores.c.position, scores.c.score)
        .join(translations, (text.project_id == project.id) & (text.position == scores.c.position))
        .where(text.system == system, text.target_lang == target_lang, in_scope(project.settings.unfinished))
        .order_by(scores.c.score, scores.c.penalty.desc(), scores.c.position)
    )
    return [(position, score) for position, score in db.execute(query.limit(limit))]
