"""Log versions 1 to 3: big-endian C structures."""

from collections.abc import Iterator

import numpy as np

from falldown.errors import InputError
from falldown.io.games.game import ACTIONS, PLAYERS, Game, play_mode_names

FRAME, MESSAGE, PLAY_MODE, TEAMS = 1, 2, 5, 6
VERSION_1_RECORD = 2052
FIXED_POINT = np.float32(65536)
COUNTER_ORDER = ("kick", "dash", "turn", "say", "turn_neck", "catch", "move", "change_view")

TEAM = np.dtype([("name", "S16"), ("score", ">i2")])
OLD_OBJECT = np.dtype(
    [("state", ">u2"), ("side", ">i2"), ("number", ">i2"), ("body", ">i2"), ("position", ">i2", 2)]
)
OLD_FRAME = np.dtype(
    [("mode", "u1"), ("", "V1"), ("teams", TEAM, 2), ("objects", OLD_OBJECT, 23), ("time", ">i2")]
)
# The nine fixed-point words are x, y, vx, vy, body, neck, view width, view quality and stamina.
PLAYER = np.dtype(
    [("state", ">u2"), ("", "V2"), ("words", ">i4", 9), ("", "V8"), ("counters", ">u2", 8)]
)
NEW_FRAME = np.dtype(
    [("ball", ">i4", 4), ("players", PLAYER, PLAYERS), ("time", ">i2"), ("", "V2")]
)

# The size of each kind of record. A message's is in its own first bytes.
BODY_BYTES = {
    1: dict.fromkeys(range(5), VERSION_1_RECORD - 2),
    2: {0: 0, FRAME: OLD_FRAME.itemsize, MESSAGE: 4, 3: 74},
    3: {
        0: 0,
        FRAME: NEW_FRAME.itemsize,
        MESSAGE: 4,
        PLAY_MODE: 1,
        TEAMS: 36,
        7: 88,
        8: 396,
        9: 132,
    },
}
MOST_RECORDS = 2_000_000


def read_old(data: bytes, version: int) -> Game:
    starts = [start for kind, start in _records(data, version) if kind == FRAME]
    frames = _gather(data, starts, OLD_FRAME)
    positions = frames["objects"]["position"].astype(np.float32) / 16
    players = frames["objects"][:, 1:]
    return Game(
        str(version),
        *_names_and_score(frames["teams"][-1]),
        cycles=frames["time"].astype(np.int64),
        play_modes=play_mode_names(frames["mode"]),
        states=players["state"].astype(np.int32),
        ball=positions[:, 0],
        positions=positions[:, 1:],
        body=players["body"].astype(np.float32),
    )


def read_version_3(data: bytes) -> Game:
    starts, modes, mode, teams = [], [], 0, np.zeros(2, TEAM)
    for kind, start in _records(data, 3):
        if kind == FRAME:
            starts.append(start)
            modes.append(mode)
        elif kind == PLAY_MODE:
            mode = data[start]
        elif kind == TEAMS:
            teams = np.frombuffer(data, TEAM, 2, start)
    frames = _gather(data, starts, NEW_FRAME)
    words = frames["players"]["words"].astype(np.float32)
    words /= FIXED_POINT
    ball = frames["ball"].astype(np.float32) / FIXED_POINT
    order = [COUNTER_ORDER.index(action) for action in ACTIONS]
    return Game(
        "3",
        *_names_and_score(teams),
        cycles=frames["time"].astype(np.int64),
        play_modes=play_mode_names(np.array(modes)),
        states=frames["players"]["state"].astype(np.int32),
        ball=ball[:, :2],
        positions=words[..., 0:2],
        body=np.degrees(words[..., 4]),
        ball_velocity=ball[:, 2:],
        velocities=words[..., 2:4],
        neck=np.degrees(words[..., 5]),
        stamina=words[..., 8],
        counters=frames["players"]["counters"].astype(np.int32).take(order, axis=-1),
    )


def _records(data: bytes, version: int) -> Iterator[tuple[int, int]]:
    """Each record's kind, and where its body starts."""
    sizes, length = BODY_BYTES[version], len(data)
    at = 0 if version == 1 else 4
    for _ in range(MOST_RECORDS):
        if at == length:
            return
        kind = int.from_bytes(data[at : at + 2])
        if kind not in sizes:
            raise InputError(
                f"byte {at:,}: a log of version {version} has no record of kind {kind}"
            )
        end = at + 2 + sizes[kind]
        if kind == MESSAGE and version > 1:
            end += int.from_bytes(data[at + 4 : at + 6])
        if end > length:
            raise InputError(f"byte {at:,}: the log is cut off inside a record")
        yield kind, at + 2
        at = end
    raise InputError(f"byte {at:,}: more than the limit of {MOST_RECORDS:,} records")


def _gather(data: bytes, starts: list[int], layout: np.dtype) -> np.ndarray:
    if not starts:
        raise InputError(f"byte {len(data):,}: the log ends before its first frame")
    windows = np.lib.stride_tricks.sliding_window_view(np.frombuffer(data, "u1"), layout.itemsize)
    return windows[starts].view(layout)[:, 0]


def _names_and_score(teams: np.ndarray) -> tuple[tuple[str, str], tuple[int, int]]:
    # What follows a name's NUL is uninitialised memory.
    left, right = (name.split(b"\0")[0].decode(errors="replace") for name in teams["name"])
    return (left, right), (int(teams["score"][0]), int(teams["score"][1]))
