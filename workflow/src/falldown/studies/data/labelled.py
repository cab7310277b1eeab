"""A labelled data set of two classes, and how a user's CSV or ARFF file becomes one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from falldown.arrays import Booleans
from falldown.errors import InputError, listed, naming
from falldown.io.arff_file import read_arff
from falldown.io.files import opened
from falldown.io.tables.block import Block, find_columns
from falldown.io.tables.reader import read_whole, whole_labels, whole_numbers
from falldown.labels import Labels, is_missing, normalised

MOST_CATEGORIES = 1_000


@dataclass(frozen=True, eq=False)
class DataSet:
    """Numeric attributes are floats and nominal ones are text. What is missing is NaN."""

    attributes: pd.DataFrame
    positive: Booleans
    training_rows: int | None  # where the data has its own split, the rest are the test set

    @classmethod
    def of(cls, parts: Sequence[pd.DataFrame], positive: Booleans) -> "DataSet":
        split = len(parts[0]) if len(parts) > 1 else None
        return cls(pd.concat(parts, ignore_index=True), positive, split)


def read_own(files: Sequence[Path], entry: Mapping[str, Any]) -> tuple[DataSet, str]:
    """Read an entry of `extra_data_sets`. Also say which class is positive."""
    parts: list[pd.DataFrame] = []
    labels = []
    nominal = list(entry.get("nominal", []))
    for path in files:
        with naming(path):
            read = _read_arff if ".arff" in map(str.lower, path.suffixes) else read_table
            part, classes = read(path, entry, nominal)
            if parts:  # the test file takes the training file's columns
                names = list(parts[0].columns)
                part = part.iloc[:, find_columns(list(part.columns), names)].set_axis(names, axis=1)
                if differing := [n for n in names if part[n].dtype != parts[0][n].dtype]:
                    raise InputError(f"{listed(differing)} are numbers in only one of the files")
            require_attributes(part, nominal)
            nominal = list(part.select_dtypes(object).columns)
        parts.append(part)
        labels.append(np.array(classes.names, dtype=object)[classes.codes])
    with naming(files[0]):
        classes = Labels.of(np.concatenate(labels))
        name = positive_in_config(classes, entry.get("positive"))
    return DataSet.of(parts, classes.rows_of(name)), name


def positive_in_config(classes: Labels, named: object) -> str:
    """The class that a config names as positive, or else the conventional or the rarer one."""
    if isinstance(named, bool) and "yes" in classes.keys:  # YAML reads a bare yes as true
        named = "yes" if named else "no"
    return classes.positive_or_rarer(named)


def require_attributes(table: pd.DataFrame, nominal: Sequence[str]) -> None:
    """Ids, dates and amounts like 4,123.45 would pass for categories, and teach nothing."""
    if table.shape[1] == 0:
        raise InputError("has no attributes besides the label")
    for name, column in table.select_dtypes(object).items():
        distinct, meant = column.nunique(), normalised(name) in map(normalised, nominal)
        if distinct > (MOST_CATEGORIES if meant else min(MOST_CATEGORIES, 20 + len(table) // 2)):
            raise InputError(
                f"column {name!r} has {distinct:,} different texts, such as "
                f"{listed(column.dropna()[:2])}: save plain numbers, or list it under `ignore`"
            )


def read_table(
    path: Path, entry: Mapping[str, Any], nominal: Sequence[str]
) -> tuple[pd.DataFrame, Labels]:
    with opened(path) as file:
        encoding = entry.get("encoding", "utf-8-sig")
        blocks = read_whole(file, [entry["label"]], encoding=encoding, others=True)
    names = _attribute_names(list(blocks[0].columns), entry)
    find_columns(names, nominal)
    forced = set(map(normalised, nominal))
    # A column of mostly numbers is numeric, so that a typing error is refused and not a category.
    columns = {
        name: _categories(blocks, name)
        if normalised(name) in forced or blocks[0].number_share(name) <= 0.5
        else _numbers(blocks, name)
        for name in names
    }
    return pd.DataFrame(columns), whole_labels(blocks, entry["label"])


def _numbers(blocks: Sequence[Block], name: str) -> np.ndarray:
    try:
        return whole_numbers(blocks, name)
    except InputError as error:
        raise InputError(f"{error}; if these are categories, list it under `nominal`") from None


def _categories(blocks: Sequence[Block], name: str) -> pd.Series:
    parts = []
    for block in blocks:
        codes, texts = block.texts(name)
        parts.append(np.array([np.nan if is_missing(t) else t for t in texts], object)[codes])
    return pd.Series(np.concatenate(parts), dtype=object)


def _read_arff(
    path: Path, entry: Mapping[str, Any], nominal: Sequence[str]
) -> tuple[pd.DataFrame, Labels]:
    document = read_arff(path, entry.get("encoding", "utf-8-sig"))
    kinds = document.kinds
    table = pd.DataFrame(document.rows, columns=list(kinds), dtype=object)
    if table.empty:
        raise InputError("has nothing usable: there are no rows")
    [label] = find_columns(list(kinds), [entry["label"]])
    names = _attribute_names(list(kinds), entry)
    forced = [names[place] for place in find_columns(names, nominal)]
    names = [n for n in names if kinds[n] != "date" or n in forced]  # no classifier takes dates
    numeric = [n for n in names if kinds[n] == "numeric" and n not in forced]
    attributes = table[names].where(table[names].notna(), np.nan)
    return attributes.astype(dict.fromkeys(numeric, float)), Labels.of(table.iloc[:, label])


def _attribute_names(names: Sequence[str], entry: Mapping[str, Any]) -> list[str]:
    dropped = find_columns(names, [entry["label"], *entry.get("ignore", [])])
    return [name for place, name in enumerate(names) if place not in dropped]
