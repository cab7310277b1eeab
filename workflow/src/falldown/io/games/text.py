"""Log versions 4 to 6, which are lines in parentheses, and JSON."""

import json
import re
from dataclasses import dataclass, field
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from falldown.errors import InputError
from falldown.io.games.game import ACTIONS, PLAYERS, Game

MOTION = ("x", "y", "vx", "vy")
PLAYER_FIELDS = ("state", *MOTION, "body", "neck", "stamina", *ACTIONS)
FRAMES_AT_ONCE = 64
MALFORMED = (ValueError, IndexError, KeyError, TypeError, AttributeError, RecursionError)


@dataclass
class Recording:
    """What a pass over the lines collects."""

    teams: tuple[str, str] = ("", "")
    score: tuple[int, int] = (0, 0)
    mode: str = "none"
    modes: list[str] = field(default_factory=list)
    headers: list[np.ndarray] = field(default_factory=list)  # time and the ball's MOTION
    players: list[np.ndarray] = field(default_factory=list)  # PLAYER_FIELDS

    def game(self, version: str, last_line: int) -> Game:
        if not self.modes:
            raise InputError(f"line {last_line:,}: the log ends before its first frame")
        headers = np.vstack(self.headers)
        players = np.vstack(self.players).reshape(-1, PLAYERS, len(PLAYER_FIELDS))
        return Game(
            version,
            self.teams,
            self.score,
            cycles=headers[:, 0].astype(np.int64),
            play_modes=np.array(self.modes),
            states=players[..., 0].astype(np.int32),
            ball=headers[:, 1:3],
            positions=players[..., 1:3],
            body=players[..., 5],
            ball_velocity=headers[:, 3:5],
            velocities=players[..., 3:5],
            neck=players[..., 6],
            stamina=players[..., 7],
            counters=players[..., 8:].astype(np.int32),
        )


def read_text(data: bytes, version: int) -> Game:
    recording, shows = Recording(), []
    lines = data.rstrip().split(b"\n")
    if len(lines) > 1 and not lines[-1].endswith(b")"):
        raise InputError(f"line {len(lines):,}: the log is cut off inside a record")
    for number, line in enumerate(lines, start=1):
        if line.startswith(b"(show "):
            shows.append((number, line))
            recording.modes.append(recording.mode)
        elif line.startswith((b"(playmode ", b"(team ")):
            words = line.decode(errors="replace").strip()[1:-1].split()
            try:
                if words[0] == "playmode":
                    recording.mode = words[2]
                else:
                    recording.score = int(words[4]), int(words[5])
                    left, right = ("" if name == "null" else name for name in words[2:4])
                    recording.teams = left, right
            except MALFORMED:
                raise InputError(f"line {number:,}: a damaged {words[0]} record") from None
    for start in range(0, len(shows), FRAMES_AT_ONCE):
        _add_frames(recording, shows[start : start + FRAMES_AT_ONCE])
    return recording.game(str(version), len(lines))


def _add_frames(recording: Recording, shows: list[tuple[int, bytes]]) -> None:
    try:
        headers, players = _parse_frames([line for _, line in shows])
    except MALFORMED:
        for show in shows if len(shows) > 1 else []:
            _add_frames(recording, [show])  # raises at the first bad line
        raise InputError(f"line {shows[0][0]:,}: a frame is damaged or cut off") from None
    recording.headers.append(headers)
    recording.players.append(players)


def _parse_frames(lines: list[bytes]) -> tuple[np.ndarray, np.ndarray]:
    """Find each field by the marker before it, since optional parts shift the places.

    A frame is `(show T ((b) x y vx vy)`, then for each player
    `((l 1) type state x y vx vy body neck ... (s stamina ...) ... (c counters ...))`.
    """
    text = b" ".join([*lines, b""]).translate(None, b")\r")
    characters = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(characters == ord(" "))
    starts = np.append(0, ends[:-1] + 1)
    markers = np.flatnonzero(characters.take(starts) == ord("("))
    second, third = (characters.take(starts.take(markers) + i, mode="clip") for i in (1, 2))
    ball = markers[(second == ord("(")) & (third == ord("b"))]
    player = markers[(second == ord("(")) & (third != ord("b"))]
    stamina, counters = (markers[(second == ord(c)) & (third == ord(" "))] for c in "sc")
    if ball.size != len(lines) or {player.size, stamina.size, counters.size} != {
        PLAYERS * ball.size
    }:
        raise ValueError("parts are missing")

    # Arrow reads the words in place: entry 2 i is word i, and entry 2 i + 1 the space after it.
    offsets = np.empty(2 * ends.size, np.int32)
    offsets[0::2], offsets[1::2] = starts, ends
    words = pa.StringArray.from_buffers(offsets.size - 1, pa.py_buffer(offsets), pa.py_buffer(text))

    def numbers(marker: np.ndarray, places: list[int], kind: pa.DataType) -> np.ndarray:
        wanted = (2 * (marker[:, None] + places)).ravel()
        indices = pa.Array.from_buffers(pa.int64(), wanted.size, [None, pa.py_buffer(wanted)])
        return np.from_dlpack(pc.cast(words.take(indices), kind)).reshape(-1, len(places))

    parts = (
        numbers(player, [3], pa.int32()),  # hexadecimal
        numbers(player, [4, 5, 6, 7, 8, 9], pa.float32()),
        numbers(stamina, [1], pa.float32()),
        numbers(counters, [1, 2, 3, 4, 5, 6, 7, 8], pa.int32()),
    )
    return numbers(ball, [-1, 1, 2, 3, 4], pa.float32()), np.hstack(parts, dtype=np.float32)


def read_json(data: bytes) -> Game:
    """Decode one element at a time, so that memory holds arrays and not millions of objects."""
    text = data.decode(errors="replace")
    decoder = json.JSONDecoder(strict=False)  # converted logs have raw tabs in strings
    between = re.compile(r"[\s,]*")
    recording, at = Recording(), text.index("[") + 1
    while True:
        at = gap.end() if (gap := between.match(text, at)) else at
        if text.startswith("]", at):
            return recording.game("json", text.count("\n"))
        try:
            record, end = decoder.raw_decode(text, at)
            _add_json(recording, record)
        except MALFORMED:
            line = text.count("\n", 0, at) + 1
            raise InputError(f"line {line:,}: a record is damaged or cut off") from None
        at = end


def _add_json(recording: Recording, record: dict) -> None:
    if show := record.get("show"):
        players = np.array(list(map(itemgetter(*PLAYER_FIELDS), show["players"])), np.float32)
        header = [show["time"], *itemgetter(*MOTION)(show["ball"])]
        recording.players.append(players.reshape(PLAYERS, len(PLAYER_FIELDS)))
        recording.headers.append(np.array(header, np.float32))
        recording.modes.append(recording.mode)
    elif change := record.get("playmode"):
        recording.mode = str(change["mode"])
    elif team := record.get("team"):
        recording.teams = str(team["l"]["name"] or ""), str(team["r"]["name"] or "")
        recording.score = int(team["l"]["score"]), int(team["r"]["score"])
