"""Read a game log of any version."""

from pathlib import Path

from falldown.errors import InputError, naming
from falldown.io.files import FilePath, opened, read_at_most
from falldown.io.games import binary
from falldown.io.games.game import Game

MOST_BYTES = 300_000_000  # decompressed; a full game in JSON, the largest form, takes a sixth


def read_game(path: FilePath, *, unfinished: bool = False) -> Game:
    """Read a RoboCup 2D log (.rcg).

    Parameters
    ----------
    path : str or Path
        A log of versions 1 to 6 or JSON, plain or compressed.
    unfinished : bool
        Accept a log that stops before the final whistle.

    Returns
    -------
    Game

    Examples
    --------
    >>> game = read_game("data/robocup/G3-WrightEagleBASE-vs-Brainstormers05.rcg.xz")
    >>> game.score
    (4, 3)
    """
    with naming(path):
        game = _parse(_decompressed(path))
        if game.play_modes[-1] != "time_over" and not unfinished:
            raise InputError(
                f"frame {game.cycles.size:,} (cycle {game.cycles[-1]:,}): the log is cut off "
                "before the end of the game; to use what there is, set `unfinished` to true"
            )
    return game


def _decompressed(path: FilePath) -> bytes:
    with opened(path) as file:
        try:
            return read_at_most(file, MOST_BYTES)
        except EOFError:
            place = f"byte {Path(path).stat().st_size:,}"
            raise InputError(f"{place}: the compressed file is cut off") from None


def _parse(data: bytes) -> Game:
    header = data[:4]
    if not data:
        raise InputError("is empty")
    if header == b"ULG\x03":
        return binary.read_version_3(data)
    if header == b"ULG\x02":
        return binary.read_old(data, 2)
    if header[:2] in (b"\x00\x01", b"\x00\x02", b"\x00\x03"):  # version 1 has no header
        return binary.read_old(data, 1)

    from falldown.io.games import text  # imports Arrow, which binary logs do not need

    if header in (b"ULG4", b"ULG5", b"ULG6"):
        return text.read_text(data, int(header[3:]))
    if header.lstrip().startswith(b"["):
        return text.read_json(data)
    raise InputError(f"byte 0: not a game log of versions 1 to 6 or JSON (it starts {data[:12]!r})")
