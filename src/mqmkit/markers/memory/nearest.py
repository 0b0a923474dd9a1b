"""The reviewed translations whose sources are most like a given one."""

import heapq
import math

from mqmkit.core.model import Translation
from mqmkit.markers.base import Review
from mqmkit.markers.memory.recall import Recall, source_words
from mqmkit.markers.memory.wording import content_words

_LIKENESS = 0.25  # the weighted share of a source's words below which an example would only cost tokens
_MOST = 200  # reviews looked at for one word: the newest


def nearest(recall: Recall, translation: Translation, count: int) -> list[Review]:
    """Rare words weigh most. Among equally near sources, the more similar target wins."""
    shared: dict[Review, float] = {}
    whole = 0.0
    for word in sorted(source_words(translation)):
        reviews = recall.with_word.get(word, [])
        whole += (weight := math.log(1 + len(recall.reviews) / (1 + len(reviews))))
        for review in reviews[:_MOST]:
            shared[review] = shared.get(review, 0) + weight
    target = content_words(translation.target)

    def rank(review: Review) -> tuple[float, int]:
        return round(shared[review], 6), len(target & content_words(review.translation.target))

    near = [
        review for review, weight in shared.items() if weight >= _LIKENESS * whole and not review.is_of(translation)
    ]
    chosen: dict[str, Review] = {}  # one rater's view of a translation is enough
    for review in heapq.nlargest(4 * count, near, key=rank):
        chosen.setdefault(review.translation.target, review)
    return list(chosen.values())[:count]
