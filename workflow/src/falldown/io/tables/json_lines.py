"""JSON Lines: an object on each line.

Python's reader is used, not Arrow's, which moves times to UTC and stops when a column that
began with nulls or whole numbers goes on otherwise.
"""

import itertools
import json
from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np
import pyarrow as pa

from falldown.errors import InputError
from falldown.io.tables.block import Block, Wanted

ROWS_AT_ONCE = 100_000
# Numbers stay as they were typed, like the cells of any other text file.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def read_json_lines(file: TextIO, wanted: Wanted) -> Iterator[Block]:
    rows = ((number, _row(line, number)) for number, line in enumerate(file, 1) if line.strip())
    keys: dict[str, Any] = {}
    lists: set[str] = set()
    # A row may leave a key out, so only the whole file tells what the other columns are.
    while chunk := dict(itertools.islice(rows, None if wanted.others else ROWS_AT_ONCE)):
        for row in chunk.values():
            keys.update(row)
            lists.update(key for key, value in row.items() if type(value) is list)
        header = list(keys)
        columns = {}
        for name, place in wanted.places(header, list(lists)).items():
            key = header[place]
            columns[name] = _column([row.get(key) for row in chunk.values()], key in lists)
        absent = {n: pa.nulls(len(chunk), pa.string()) for n in wanted.optional if n not in columns}
        yield Block(columns | absent, np.array(list(chunk)), absent=list(absent))


def _row(line: str, number: int) -> dict[str, Any]:
    try:
        row = DECODER.decode(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise InputError(
            f"line {number:,} is not one whole object, as in JSON Lines: {line.strip()[:80]!r}"
        )
    return row


def _column(cells: list[Any], of_lists: bool) -> pa.Array:
    try:
        column = pa.array(cells)
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # values of several kinds
        column = pa.array([None if cell is None else str(cell) for cell in cells])
    if pa.types.is_null(column.type):
        return pa.nulls(len(cells), pa.list_(pa.string()) if of_lists else pa.string())
    return column
