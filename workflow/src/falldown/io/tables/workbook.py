"""Workbooks. A sheet is passed on as CSV, so that titles, gaps and totals are treated alike."""

import csv
import io
from collections.abc import Iterator
from typing import BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from falldown.errors import InputError, listed, naming
from falldown.io.files import read_at_most
from falldown.io.tables.block import Block, Wanted
from falldown.io.tables.delimited import has_columns, read_delimited

MOST_BYTES = 500_000_000


def read_workbook(file: BinaryIO, wanted: Wanted) -> Iterator[Block]:
    """Read the one sheet that has the columns."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_at_most(file, MOST_BYTES)))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = {name: _as_csv(book, name) for name in shown}
    except CalamineError as error:
        raise InputError(f"is not a workbook that can be read ({error}): save it as CSV") from None
    fitting = [name for name, text in sheets.items() if has_columns(text, wanted)]
    if len(fitting) > 1:
        raise InputError(f"the sheets {listed(fitting)} all have the columns: save one by itself")
    # If none fits, the error lists the columns of the largest.
    name = fitting[0] if fitting else max(sheets, key=lambda name: len(sheets[name]))
    with naming(f"sheet {name!r}"):
        yield from read_delimited(io.StringIO(sheets[name]), wanted)


def _as_csv(book: CalamineWorkbook, name: str) -> str:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    text = io.StringIO()
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    """Whole numbers as the sheet shows them, and on one line, so that lines count as rows do."""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return " ".join(str(value).splitlines())
