"""Say in plain words what the network doubts. It knows no more than this, so the wording claims no more."""

from mqmkit.core.model import Translation
from mqmkit.markers.offline.model import Judged

_REASONS = {
    "mistranslation": "This may not mean what the source says",
    "addition": "Nothing in the source seems to say this",
    "omission": "The translation seems to leave this out",
    "untranslated": "This seems to be left in the source language",
    "grammar": "The form or order of the words looks wrong",
    "style": "The wording looks awkward or too literal",
    "typographical": "The punctuation looks wrong for this language",
    "misspelling": "The spelling or capitalisation looks wrong",
}


def reason(translation: Translation, judged: Judged) -> str:
    nearest = translation.text("source")[slice(*judged.counterpart)]
    if judged.mark.kind == "mistranslation" and len(nearest) > 1 and nearest[0].isalnum():
        return f"{_REASONS['mistranslation']} at “{nearest}”"
    return _REASONS[judged.mark.kind]
