"""The worked examples of the prompt. Their errors are named by kind, so that they fit any catalog."""

from mqmkit.core.model import Record, Side


class Error(Record, frozen=True):
    kind: str
    severity: str
    before: str
    quote: str
    after: str
    reason: str
    suggestion: str
    probability: int
    side: Side = "target"


class Example(Record, frozen=True):
    source_lang: str
    target_lang: str
    source: str
    target: str
    errors: tuple[Error, ...]
    reasoning: str  # in classic mode
    score: int


EXAMPLES = (
    Example(
        "en",
        "de",
        "Do not open the lid while the drum is turning.",
        "Öffnen Sie den Deckel, während die Trommel dreht sich.",
        (
            Error(
                "mistranslation",
                "critical",
                "",
                "Öffnen Sie den Deckel",
                ", während",
                "The safety warning is reversed.",
                "Öffnen Sie den Deckel nicht",
                99,
            ),
            Error("grammar", "minor", "die Trommel ", "dreht sich", ".", "The verb must come last.", "sich dreht", 98),
        ),
        "The negation is lost, so a safety warning says its opposite. The verb dreht is also out of place.",
        5,
    ),
    Example(
        "en",
        "es",
        "It's raining cats and dogs, so we called off the match.",
        "Como llueve a cántaros, hemos suspendido el partido.",
        (),
        "The idiom has its natural equivalent, and the new clause order changes nothing.",
        100,
    ),
    Example(
        "fr",
        "en",
        "Le musée est actuellement fermé le lundi et les jours fériés.",
        "The museum is actually closed on Mondays.",
        (
            Error("mistranslation", "major", "museum is ", "actually", " closed", "A false friend.", "currently", 92),
            Error(
                "omission", "major", "le lundi ", "et les jours fériés", ".", "The holidays are lost.", "", 97, "source"
            ),
        ),
        "The public holidays are left out, and actuellement means currently. A visitor would be misled.",
        40,
    ),
    Example(
        "zh",
        "en",
        "请在下班前关掉空调。",
        "Please switch off the air conditioning before you go off work.",
        (Error("style", "minor", "before you ", "go off", " work.", "Too literal.", "leave", 65),),
        "The meaning is complete. Go off work is too literal: leave work is the usual phrase.",
        85,
    ),
)
