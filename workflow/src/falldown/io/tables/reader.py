"""Read named columns from a table in any supported format."""

import io
import sys
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from falldown.arrays import Floats
from falldown.errors import InputError
from falldown.io.files import first_bytes
from falldown.io.tables.block import Block, find_columns
from falldown.io.tables.delimited import read_delimited
from falldown.labels import Labels, is_missing

MOST_ROWS = 1_000_000_000  # streamed
MOST_ROWS_HELD = 100_000_000  # where every row has to be in memory
PARQUET_ROWS_AT_ONCE = 500_000


def read_blocks(
    file: BinaryIO,
    columns: Sequence[str],
    *,
    encoding: str = "utf-8-sig",
    others: bool = False,
    scores: Sequence[str] = (),
    most_rows: int = MOST_ROWS,
) -> Iterator[Block]:
    """Yield the named columns, and with `others` all the rest too.

    In a file with no columns but `scores`, an empty row could be a row of missing scores.
    """
    columns = list(dict.fromkeys(columns))
    start = first_bytes(file)
    if start.startswith(b"PAR1"):
        blocks = _read_parquet(file, columns, others, most_rows)
    elif start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("is a workbook or an archive: save the table as CSV")
    else:
        text = io.TextIOWrapper(file, encoding=encoding, errors="replace")
        blocks = read_delimited(text, columns, others=others, scores=len(set(scores)))
    rows = 0
    for block in _with_progress(blocks) if sys.stderr.isatty() else blocks:
        rows += len(block)
        _require_within(rows, most_rows)
        yield block


def read_whole(file: BinaryIO, columns: Sequence[str], **options: Any) -> list[Block]:
    """All the blocks of a table that must have rows. The options are those of `read_blocks`."""
    blocks = read_blocks(file, columns, most_rows=MOST_ROWS_HELD, **options)
    if held := list(blocks):
        return held
    raise InputError("has nothing usable: there are no rows")


def whole_numbers(blocks: Sequence[Block], name: str, *, complete: bool = False) -> Floats:
    return np.concatenate([block.numbers(name, complete=complete) for block in blocks])


def whole_texts(blocks: Sequence[Block], name: str, what: str) -> tuple[np.ndarray, list[str]]:
    """As `Block.texts`, for a whole column in which nothing may be missing."""
    code_of: dict[str, int] = {}
    codes = []
    for block in blocks:
        block_codes, texts = block.texts(name)
        for code, text in enumerate(texts):
            if text not in code_of and is_missing(text):
                raise block.error(int(np.argmax(block_codes == code)), name, f"no {what}")
        shared = [code_of.setdefault(text, len(code_of)) for text in texts]
        codes.append(np.array(shared, dtype=np.int32)[block_codes])
    return np.concatenate(codes), list(code_of)


def whole_labels(blocks: Sequence[Block], name: str) -> Labels:
    return Labels.from_codes(*whole_texts(blocks, name, "label"))


def _with_progress(blocks: Iterator[Block]) -> Iterator[Block]:
    """Count the rows on the terminal, once the reading has taken a second."""
    from tqdm import tqdm

    with tqdm(desc="Reading", unit=" rows", unit_scale=True, delay=1, leave=False) as bar:
        for block in blocks:
            yield block
            bar.update(len(block))


def _require_within(rows: int, most_rows: int) -> None:
    if rows > most_rows:
        raise InputError(f"has more than the limit of {most_rows:,} rows")


def _read_parquet(
    file: BinaryIO, wanted: Sequence[str], others: bool, most_rows: int
) -> Iterator[Block]:
    from pyarrow import parquet

    try:
        # Parquet is read from its end, which a pipe does not allow.
        source = file if file.seekable() else pa.py_buffer(file.read())
        table = parquet.ParquetFile(source, pre_buffer=False)
        _require_within(table.metadata.num_rows, most_rows)
        names = table.schema_arrow.names
        stored = {w: names[i] for w, i in zip(wanted, find_columns(names, wanted), strict=True)}
        if others:
            stored |= {name: name for name in names if name not in stored.values()}
        row = 1
        unique = list(set(stored.values()))
        for batch in table.iter_batches(PARQUET_ROWS_AT_ONCE, columns=unique, use_threads=False):
            places = np.arange(row, row + batch.num_rows)
            yield Block({name: batch[key] for name, key in stored.items()}, places, "row")
            row += batch.num_rows
    except pa.ArrowException as error:
        raise InputError(f"is a damaged Parquet file: {error}") from None
