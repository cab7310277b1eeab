"""Opening and writing files: compression, whole-or-nothing output, text that stays text."""

import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from isal.isal_zlib import error as IsalError
from xopen import xopen

from falldown.errors import InputError

FilePath = str | os.PathLike[str]
DAMAGE: tuple[Any, ...] = (
    OSError,
    EOFError,
    lzma.LZMAError,
    zlib.error,
    IsalError,
    zipfile.BadZipFile,
)
# What a spreadsheet would run as a formula. Plain negative numbers are not.
FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.]+(?:[eE][+-]?\d+)?$)")


@contextmanager
def opened(path: FilePath) -> Iterator[BinaryIO]:
    """Open a plain or compressed file, or standard input for "-", as bytes."""
    try:
        with ExitStack() as stack:
            raw = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
            if os.fspath(path).lower().endswith(".zip"):
                raw = _only_member(stack.enter_context(zipfile.ZipFile(raw)))
            yield cast(BinaryIO, stack.enter_context(xopen(raw, "rb", threads=0)))
    except BrokenPipeError:
        raise
    except DAMAGE as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
        raise InputError(f"cannot be read: {reason}") from None


def first_bytes(file: BinaryIO) -> bytes:
    """Look at the start of an opened file without consuming it, which a pipe could not undo."""
    return cast(io.BufferedReader, file).peek(64)[:64]


def read_at_most(file: BinaryIO, limit: int) -> bytes:
    """Read to the end, but stop as soon as the content, decompressed, passes the limit."""
    pieces, size = [], 0
    while piece := file.read(1 << 24):
        pieces.append(piece)
        size += len(piece)
        if size > limit:
            raise InputError(f"holds more than the limit of {limit:,} bytes")
    return b"".join(pieces)


def _only_member(archive: zipfile.ZipFile) -> BinaryIO:
    names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/", name)]
    if len(names) != 1:
        raise InputError(f"the archive holds {len(names)} files; it must hold one")
    return cast(BinaryIO, archive.open(names[0]))


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a temporary name, whose file takes the place of `path` only if all goes well."""
    target = Path(path)
    if target.exists() and not target.is_file():
        raise InputError(f"{path}: cannot be written: it is a folder or a device")
    target = target.resolve()
    temporary = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None


def write_text(path: FilePath, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="replace", newline="")


def spreadsheet_safe(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run.

    >>> [spreadsheet_safe(cell) for cell in ("=1+1", "-1", "May")]
    ["'=1+1", '-1', 'May']
    """
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
