"""The Excel scorecard.

Its formulas run from the weights on Profile and the decisions on Issues, through Types, to the verdict on Summary.
Each one is stored with its value, taken from the scorecard, for viewers that do not calculate.
"""

from pathlib import Path

from mqmkit.core.responses import DATA_SHEET, ISSUES_SHEET, PROFILE_SHEET, SIGN
from mqmkit.reports.base import Report
from mqmkit.reports.excel import lists, profile, summary, types
from mqmkit.reports.excel.book import Book


def write(report: Report, path: Path) -> None:
    with Book(path, report.name) as book:
        front, by_type = book.sheet("Summary"), book.sheet(types.SHEET)
        issues, segments = lists.Issues(book, report, ISSUES_SHEET), lists.Segments(book, report)
        lists.redelivery(book, report.redelivery(None))
        cells = profile.write(book, book.sheet(PROFILE_SHEET), report)
        table = types.Table(report)
        for entry in report.entries():
            issues.add(entry, table)
            segments.add(entry)
        issues.finish()
        segments.finish()
        table.write(book, by_type, cells, issues)
        summary.write(book, front, report, cells, table, issues)
        data = book.sheet(DATA_SHEET)
        data.hide()
        book.workbook.define_name(SIGN, "=Summary!$A$1")
        for row, cell in enumerate(report.packed()):
            data.write_string(row, 0, cell)
        if book.cut:
            report.notify(f"Texts that are too long for a cell are shown cut ({book.cut:,}); an import has them whole.")
