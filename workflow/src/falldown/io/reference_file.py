"""The saved reference: JSON with a format version, packed arrays and a checksum."""

import base64
import codecs
import json
import zlib
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any, BinaryIO

import numpy as np

from falldown.errors import InputError, naming
from falldown.io.files import FilePath, opened, read_at_most, write_text
from falldown.monitoring.accuracy import Calibration
from falldown.monitoring.order import Variation
from falldown.monitoring.profile import Profile
from falldown.monitoring.verdict import Baseline

FORMAT = "falldown-reference"
VERSION = 1
MOST_BYTES = 2_000_000_000  # of the file, and of any array in it
FLOATS, INTEGERS = "<f8", "<i8"

Parts = tuple[tuple[Baseline, ...], Calibration | None, str | None]


def write_reference(
    path: FilePath,
    baselines: Sequence[Baseline],
    calibration: Calibration | None,
    positive: str | None,
) -> None:
    columns = [
        {
            "name": baseline.name,
            "values": _pack(baseline.profile.values, FLOATS),
            "counts": _pack(baseline.profile.counts, INTEGERS),
            "missing": baseline.profile.missing,
            "variation": [astuple(level) for level in baseline.variation],
        }
        for baseline in baselines
    ]
    steps = calibration and {
        "edges": _pack(calibration.edges, FLOATS),
        "rows": _pack(calibration.rows, INTEGERS),
        "right": _pack(calibration.right, INTEGERS),
        "cutoff": calibration.cutoff,
    }
    content = {"columns": columns, "calibration": steps, "positive": positive}
    document = {"format": FORMAT, "version": VERSION, "crc32": _checksum(content), **content}
    write_text(path, json.dumps(document, indent=1) + "\n")


def is_reference(start: bytes) -> bool:
    """Tell a saved reference, even a damaged one, from a table of scores."""
    return start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")


def read_reference(path: FilePath) -> Parts:
    with naming(path), opened(path) as file:
        return parse_reference(file)


def parse_reference(file: BinaryIO) -> Parts:
    text = read_at_most(file, MOST_BYTES)
    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            raise ValueError("it has another format")
        if document["version"] > VERSION:
            raise InputError(
                f"is a reference of format version {document['version']}, which is newer than "
                f"this falldown reads (version {VERSION}): upgrade falldown"
            )
        content = {key: document[key] for key in ("columns", "calibration", "positive")}
        if document["crc32"] != _checksum(content):
            raise ValueError("its checksum does not match")
        baselines = tuple(map(_baseline, content["columns"]))
        steps = content["calibration"]
        calibration = steps and Calibration(
            _unpack(steps["edges"], FLOATS),
            _unpack(steps["rows"], INTEGERS),
            _unpack(steps["right"], INTEGERS),
            steps["cutoff"],
        )
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError, zlib.error) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"is damaged, or is not a saved reference ({cause})") from None
    return baselines, calibration, content["positive"]


def _baseline(column: dict[str, Any]) -> Baseline:
    values, counts = _unpack(column["values"], FLOATS), _unpack(column["counts"], INTEGERS)
    if values.size != counts.size or counts.min() < 1 or not (np.diff(values) > 0).all():
        raise ValueError("its scores and counts do not form a profile")
    variation = tuple(Variation(*level) for level in column["variation"])
    return Baseline(column["name"], Profile(values, counts, column["missing"]), variation)


def _checksum(content: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())


def _pack(array: np.ndarray, dtype: str) -> str:
    # All first bytes, then all second bytes, and so on: neighbouring scores share their high ones.
    planes = array.astype(dtype).view(np.uint8).reshape(-1, 8).T
    return base64.b64encode(zlib.compress(planes.tobytes(), level=1)).decode()


def _unpack(text: str, dtype: str) -> np.ndarray:
    data = zlib.decompressobj().decompress(base64.b64decode(text, validate=True), MOST_BYTES)
    return np.frombuffer(data, np.uint8).reshape(8, -1).T.copy().view(dtype).ravel()
