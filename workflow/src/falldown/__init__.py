"""Monitor a classifier without labels, and evaluate one on imbalanced data."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from falldown.datasets.games.reader import read_game as read_game
    from falldown.errors import InputError as InputError
    from falldown.evaluation.bands import roc_band as roc_band
    from falldown.evaluation.confusion import Confusion as Confusion
    from falldown.evaluation.confusion import compare_tests as compare_tests
    from falldown.evaluation.folds import t_interval as t_interval
    from falldown.evaluation.roc import confident_roc as confident_roc
    from falldown.evaluation.summary import evaluate as evaluate
    from falldown.evaluation.tango import tango_interval as tango_interval
    from falldown.monitoring.audit import draw_sample as draw_sample
    from falldown.monitoring.comparison import compare as compare
    from falldown.reference import Reference as Reference

# Imported on first use, so that `falldown --help` loads not even NumPy.
_MODULES = {
    "Confusion": "evaluation.confusion",
    "InputError": "errors",
    "Reference": "reference",
    "compare": "monitoring.comparison",
    "compare_tests": "evaluation.confusion",
    "confident_roc": "evaluation.roc",
    "draw_sample": "monitoring.audit",
    "evaluate": "evaluation.summary",
    "read_game": "datasets.games.reader",
    "roc_band": "evaluation.bands",
    "t_interval": "evaluation.folds",
    "tango_interval": "evaluation.tango",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'falldown' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"falldown.{_MODULES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
