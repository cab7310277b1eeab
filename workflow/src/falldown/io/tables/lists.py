"""A column of lists stands for a column for each place in them: score[0], score[1] and so on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from falldown.errors import InputError
from falldown.io.tables.block import PART, Block, booleans, is_list


def part_names(name: str, count: int) -> list[str]:
    return [f"{name}[{place}]" for place in range(count)]


def score_names(block: Block, names: Sequence[str]) -> list[str]:
    """The names, with that of a column of lists replaced by those of its parts."""
    found = []
    for name in names:
        parts = [own for own in block.columns if (p := PART.fullmatch(own)) and p[1] == name]
        found += parts if is_list(block.columns[name]) and parts else [name]
    return found


def with_parts(blocks: Iterator[Block], names: Sequence[str]) -> Iterator[Block]:
    """Give the blocks the parts of the named lists, and the parts that are named themselves."""
    asked = Counter(part[1] for part in map(PART.fullmatch, names) if part)
    # Several parts of one list are the classes of a reference, so the list may have no more.
    lengths = {name: count for name, count in asked.items() if count > 1}
    for block in blocks:
        columns = dict(block.columns)
        for name in names:
            column, part = block.columns[name], PART.fullmatch(name)
            if not is_list(column):
                continue
            length = _length(block, name, part[1] if part else name, lengths)
            if part and int(part[2]) >= length:
                raise InputError(f"no column is named {name!r}: the lists have {length} values")
            if part or length == 1:
                columns[name] = pc.list_element(column, int(part[2]) if part else 0)
            else:
                for place, own in enumerate(part_names(name, length)):
                    columns[own] = pc.list_element(column, place)
        yield replace(block, columns=columns)


def _length(block: Block, name: str, whole: str, lengths: dict[str, int]) -> int:
    """The length that all lists of the column must have, in this block and in the others."""
    own = pc.list_value_length(block.columns[name])
    if own.null_count < len(own):
        length = lengths.setdefault(whole, own.drop_null()[0].as_py())
        wrong = booleans(pc.fill_null(pc.not_equal(own, pa.scalar(length)), False))
        if wrong.any():
            row = int(wrong.argmax())
            raise block.error(row, whole, f"the list has {own[row]} values, and not {length}")
    return lengths.get(whole, 0)
