"""A user's table of labelled rows in time order, with two classes or many."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from falldown.arrays import Integers
from falldown.errors import InputError, naming
from falldown.io.files import opened
from falldown.io.tables.dates import sortable_times
from falldown.io.tables.reader import read_whole, whole_texts
from falldown.labels import Labels
from falldown.studies.data.labelled import positive_in_config, read_table, require_attributes

MOST_CLASSES = 100


def read_history(path: Path, entry: Mapping[str, Any]) -> tuple[pd.DataFrame, Integers]:
    """Read an entry of `drift.histories`: the attributes, and classes that count from 0."""
    nominal = entry.get("nominal", [])
    time = [entry["time"]] if "time" in entry else []
    with naming(path):
        without_time = {**entry, "ignore": [*entry.get("ignore", []), *time]}
        attributes, classes = read_table(path, without_time, nominal)
        require_attributes(attributes, nominal)
        labels = _numbered(classes, entry.get("positive"))
        order = _time_order(path, entry) if time else np.arange(labels.size)
    return attributes.iloc[order], labels[order]


def _numbered(classes: Labels, positive: object) -> Integers:
    """Of two classes, the positive one is 1."""
    count = len(classes.names)
    if not 2 <= count <= MOST_CLASSES:
        raise InputError(f"the label must have 2 to {MOST_CLASSES} classes, and it has {count:,}")
    if count > 2 and positive is None:
        return classes.codes.astype(int)
    return classes.rows_of(positive_in_config(classes, positive)).astype(int)


def _time_order(path: Path, entry: Mapping[str, Any]) -> Integers:
    with opened(path) as file:
        blocks = read_whole(file, [entry["time"]], encoding=entry.get("encoding", "utf-8-sig"))
    codes, texts = whole_texts(blocks, entry["time"], "time")
    return sortable_times(texts, entry.get("date_format"))[codes].argsort(kind="stable")
