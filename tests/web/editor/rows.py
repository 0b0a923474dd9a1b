"""Lines of JSON Lines for the editor's tests."""

SOURCE = "She turns the light off before she goes home."
TARGET = "Sie macht das Licht an, bevor sie nach Hause geht."


def row(target=TARGET, source=SOURCE, **more):
    return {"source": source, "target": target, "words": 10, **more}


def found(words="Licht", target=TARGET, **more):
    start = target.index(words)
    issue = {"type": "Mistranslation", "severity": "major", "start": start, "end": start + len(words)}
    return issue | {"author": "rules", "probability": 80, "comment": "Looks wrong"} | more


def rated(*issues, state="machine", layer="main", **more):
    return row(ratings=[{"layer": layer, "state": state, "issues": list(issues)}], **more)
