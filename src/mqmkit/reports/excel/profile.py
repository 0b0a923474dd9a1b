"""The sheet with the pass rule, the multipliers and the weights: the cells that a reader may change."""

from dataclasses import dataclass, field

from mqmkit.core.responses import PROFILE_SHEET
from mqmkit.reports.base import Report
from mqmkit.reports.excel.book import Book, Formula, Sheet, Value, cell, height_of, lines_in


@dataclass
class Cells:
    """Where each setting stands, as formulas on other sheets name it."""

    rule: dict[str, str] = field(default_factory=dict)
    multipliers: dict[str, str] = field(default_factory=dict)
    weights: dict[str, str] = field(default_factory=dict)
    penalties: dict[tuple[str, str], str] = field(default_factory=dict)


def write(book: Book, sheet: Sheet, report: Report) -> Cells:
    profile, cells, names = report.profile, Cells(), report.profile.error_severities
    sheet.set_column(0, 0, 46)
    sheet.set_column(1, 1 + len(names), 13)
    sheet.set_column(2 + len(names), 2 + len(names), 80)
    book.row(sheet, 0, [f"Profile {profile.name}"], "title")
    book.row(
        sheet, 1, ["Change a yellow cell to see the score under other weights. An import uses the ones sent."], "note"
    )
    row = 3

    def setting(label: str, value: Value) -> str:
        nonlocal row
        row += 1
        book.row(sheet, row, [label, value], ["text", "number input right"])
        return cell(row, 1, PROFILE_SHEET)

    if rule := profile.pass_rule:
        book.row(sheet, row, ["Pass rule", "Value"], ["header", "header right"])
        if rule.curve:
            cells.rule["a"] = setting("a, in: allowed points = a × ln(1 + b × words)", rule.curve[0])
            cells.rule["b"] = setting("b", rule.curve[1])
        else:
            cells.rule["acceptable"] = setting("Points allowed in 1,000 words", rule.acceptable_penalty)
        cells.rule["threshold"] = setting("Calibrated score that just passes", rule.passing_threshold)
        cells.rule["critical"] = setting("One critical error fails", "yes" if rule.critical_fails else "no")
        sheet.data_validation(row, 1, row, 1, {"validate": "list", "source": ["yes", "no"]})
        row += 2
    book.row(sheet, row, ["Severity", "Multiplier"], ["header", "header right"])
    cells.multipliers = {name: setting(name, profile.severities[name]) for name in names}
    if names:
        book.workbook.define_name("Severities", f"={cell(row - len(names) + 1, 0, PROFILE_SHEET)}:{cell(row, 0)}")
    row += 2
    sheet.set_row(row, 32)
    titles = ["Type", "Weight", *(f"Fixed points if {name}" for name in names), "Description"]
    book.row(sheet, row, titles, ["header", *["header right"] * (1 + len(names)), "header centre"])
    for path, node in profile.types.items():
        row += 1
        *above, _ = profile.lineage(path)
        inherits = above and above[-1].weight == node.weight
        book.put(sheet, row, 0, node.name, book.style("text" if above else "text bold", len(above)))
        values = [Formula(cells.weights[above[-1].path], node.weight) if inherits else node.weight]
        for column, value in enumerate([*values, *map(node.penalties.get, names)], 1):
            book.put(sheet, row, column, value, book.style("number input"))
        book.put(sheet, row, 2 + len(names), node.description, book.style("text note", 1))
        sheet.set_row(row, height_of(lines_in(node.description, 78)))
        cells.weights[path] = cell(row, 1, PROFILE_SHEET)
        cells.penalties |= {(path, name): cell(row, at, PROFILE_SHEET) for at, name in enumerate(names, 2)}
    return cells
