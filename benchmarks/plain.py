"""The plain ways to do two jobs for which no library exists."""

import gzip
import math

import numpy as np
from scipy.optimize import brentq


def tango_by_brentq(b, c, n, z):
    def statistic(d, target):
        linear = -b - c + (2 * n - b + c) * d
        q = (math.sqrt(max(linear**2 + 8 * n * c * d * (1 - d), 0)) - linear) / (4 * n)
        return b - c - n * d - target * math.sqrt(max(n * (2 * q + d * (1 - d)), 0))

    middle = (b - c) / n
    low = -1 if c == n else brentq(statistic, -1, middle - 1e-12, args=(z,))
    high = 1 if b == n else brentq(statistic, middle + 1e-12, 1, args=(-z,))
    return low, high


def players_by_split(path):
    """From a version 5 log: each player's x, y, vx, vy, body, neck, stamina and eight counters."""
    rows = []
    with gzip.open(path, "rt") as lines:
        for line in lines:
            if line.startswith("(show"):
                for player in line.replace(")", "").split("((")[2:]:
                    words = player.split()
                    counters = words.index("(c") + 1
                    wanted = *words[4:10], words[words.index("(s") + 1]
                    rows.append(list(map(float, (*wanted, *words[counters : counters + 8]))))
    return np.array(rows)
