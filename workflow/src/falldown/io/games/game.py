"""A game as arrays, whichever log version it came from."""

from dataclasses import dataclass

import numpy as np

from falldown.arrays import Integers

PLAYERS = 22
PLAYING_BIT, GOALIE_BIT = 0x1, 0x8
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
    """A game as arrays, with one entry a frame. Players are left 1 to 11, then right 1 to 11.

    Units are metres, cycles of 0.1 s and degrees. The left team attacks +x. Log versions 1 and 2
    record only positions and body angles, so the fields from `ball_velocity` on are then None.

    Attributes
    ----------
    version, teams, score
        The log's version, the two teams' names, and their goals.
    cycles
        The game's clock, which repeats while it is stopped.
    play_modes
        The name of the play mode.
    states
        (frames, 22) status bits, which are 0 for a player who is not connected.
    ball, positions
        (frames, 2) and (frames, 22, 2) places.
    body
        (frames, 22) body angles.
    ball_velocity, velocities
        Shaped like the places.
    neck
        (frames, 22) neck angles, relative to the body.
    stamina
        (frames, 22) stamina.
    counters
        (frames, 22, 8) running totals of ACTIONS.

    Examples
    --------
    >>> from falldown import read_game
    >>> game = read_game("data/robocup/G3-WrightEagleBASE-vs-Brainstormers05.rcg.xz")
    >>> game.positions.shape
    (6618, 22, 2)
    """

    version: str
    teams: tuple[str, str]
    score: tuple[int, int]
    cycles: Integers
    play_modes: np.ndarray
    states: np.ndarray
    ball: np.ndarray
    positions: np.ndarray
    body: np.ndarray
    ball_velocity: np.ndarray | None = None
    velocities: np.ndarray | None = None
    neck: np.ndarray | None = None
    stamina: np.ndarray | None = None
    counters: np.ndarray | None = None

    @property
    def playing(self) -> np.ndarray:
        """(frames, 22) who is on the pitch. A player who is sent off keeps other bits."""
        return self.states & PLAYING_BIT > 0


def play_mode_names(numbers: np.ndarray) -> np.ndarray:
    return np.array([*PLAY_MODES, "unknown"]).take(numbers, mode="clip")
