"""What the writer and the reader of the Excel scorecard agree on: an issue's id, and the columns to answer in."""

from mqmkit.core.model import Record

ISSUES_SHEET, PROFILE_SHEET, DATA_SHEET = "Issues", "Profile", "mqmkit data"
SIGN = "mqmkit_scorecard"  # a defined name
ID, TYPE, SEVERITY, RESPONSE, COMMENT, DECISION = "Id", "Type", "Severity", "Response", "Vendor's comment", "Decision"
AGREE, DISAGREE = "agree", "disagree"
KEEP, REMOVE = "keep", "remove"  # the decisions beside a severity's name


def issue_id(position: int, layer: str, number: int) -> str:
    return f"{position}-{layer}-{number}"


class Response(Record, frozen=True):
    """One answered row. The issue is described as it was when the workbook was written."""

    id: str
    project: str  # its name at that time
    position: int
    layer: str
    issue: int  # `Issue.id`
    quote: str  # `Translation.quote(issue)`
    type: str
    severity: str | None
    response: str = ""  # AGREE, DISAGREE, or whatever else the vendor typed
    comment: str = ""
    decision: str = ""  # KEEP, REMOVE or a severity of the profile; empty while open
    row: str = ""  # the sheet and row, for messages
