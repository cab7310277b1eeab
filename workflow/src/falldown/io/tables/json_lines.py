"""JSON Lines: an object on each line.

Python's reader is used, not Arrow's, which moves times to UTC and stops when a column that
began with nulls or whole numbers goes on otherwise.
"""

import itertools
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TextIO

import numpy as np
import pyarrow as pa

from falldown.errors import InputError
from falldown.io.tables.block import Block, Wanted

ROWS_AT_ONCE = 100_000
# Numbers stay as they were typed, like the cells of any other text file.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def read_json_lines(file: TextIO, wanted: Wanted) -> Iterator[Block]:
    lines = ((number, line) for number, line in enumerate(file, 1) if not line.isspace())
    keys: list[str] = []
    lists: set[str] = set()
    # A row may leave a key out, so only the whole file tells what the other columns are.
    while chunk := dict(itertools.islice(lines, None if wanted.others else ROWS_AT_ONCE)):
        rows = _rows(chunk)
        keys = list(dict.fromkeys(itertools.chain(keys, *rows)))
        if any("[" in line for line in chunk.values()):
            lists |= {key for row in rows for key, value in row.items() if type(value) is list}
        columns = {}
        for name, place in wanted.places(keys, list(lists)).items():
            columns[name] = _column([row.get(keys[place]) for row in rows], keys[place] in lists)
        absent = {n: pa.nulls(len(chunk), pa.string()) for n in wanted.optional if n not in columns}
        yield Block(columns | absent, np.array(list(chunk)), absent=list(absent))


def _rows(lines: dict[int, str]) -> list[dict[str, Any]]:
    """Decode all the lines in one call or, if that fails, one at a time to find the wrong one."""
    with suppress(ValueError, RecursionError):
        rows: list[Any] = DECODER.decode(f"[{','.join(lines.values())}]")
        if list(map(type, rows)) == [dict] * len(lines):
            return rows
    if len(lines) > 1:
        return [_rows({number: line})[0] for number, line in lines.items()]
    [(number, line)] = lines.items()
    raise InputError(
        f"line {number:,} is not one whole object, as in JSON Lines: {line.strip()[:80]!r}"
    )


def _column(cells: list[Any], of_lists: bool) -> pa.Array:
    try:
        column = pa.array(cells)
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # values of several kinds
        column = pa.array([None if cell is None else str(cell) for cell in cells])
    if pa.types.is_null(column.type):
        return pa.nulls(len(cells), pa.list_(pa.string()) if of_lists else pa.string())
    return column
