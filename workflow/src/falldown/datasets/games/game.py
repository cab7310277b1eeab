"""A game as arrays, whichever log version it came from."""

from dataclasses import dataclass

import numpy as np

from falldown.arrays import Integers

PLAYERS = 22
GOALIE_BIT = 0x8
ACTIONS = ("kick", "dash", "turn", "catch", "move", "turn_neck", "change_view", "say")

_PAIRED_EARLY = "kick_off kick_in free_kick corner_kick goal_kick goal"
_PAIRED_LATE = (
    "foul_charge foul_push foul_multiple_attack foul_ballout back_pass free_kick_fault catch_fault "
    "indirect_free_kick penalty_setup penalty_ready penalty_taken penalty_miss penalty_score "
    "illegal_defense"
)


def _for_both_sides(modes: str) -> list[str]:
    return [f"{mode}_{side}" for mode in modes.split() for side in "lr"]


# Binary logs give a play mode as its place in this list.
PLAY_MODES = (
    *("none", "before_kick_off", "time_over", "play_on"),
    *_for_both_sides(_PAIRED_EARLY),
    "drop_ball",
    *_for_both_sides("offside penalty_kick"),
    *("first_half_over", "pause", "human_judge"),
    *_for_both_sides(_PAIRED_LATE),
)


@dataclass(frozen=True, eq=False)
class Game:
    """Every array has one entry a frame. Players are left 1 to 11, then right 1 to 11.

    Units are metres, cycles of 0.1 s and degrees. The left team attacks +x. Log versions 1 and 2
    record only positions and body angles, so the fields from `ball_velocity` on are then None.
    """

    version: str
    teams: tuple[str, str]
    score: tuple[int, int]
    cycles: Integers  # repeats while the clock is stopped
    play_modes: np.ndarray  # names
    states: np.ndarray  # (frames, 22) bits; 0 for a player who is not connected
    ball: np.ndarray  # (frames, 2)
    positions: np.ndarray  # (frames, 22, 2)
    body: np.ndarray  # (frames, 22)
    ball_velocity: np.ndarray | None = None
    velocities: np.ndarray | None = None
    neck: np.ndarray | None = None  # relative to the body
    stamina: np.ndarray | None = None
    counters: np.ndarray | None = None  # (frames, 22, 8) running totals of ACTIONS


def play_mode_names(numbers: np.ndarray) -> np.ndarray:
    return np.array([*PLAY_MODES, "unknown"]).take(numbers, mode="clip")
