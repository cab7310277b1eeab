"""The settings of a verdict. `Reference.check` explains them."""

from collections.abc import Sequence
from dataclasses import dataclass

from falldown import defaults
from falldown.arrays import require_fraction
from falldown.errors import InputError, listed


@dataclass(frozen=True)
class Rule:
    alpha: float = defaults.ALPHA
    tolerance: float = defaults.TOLERANCE
    allowed_loss: float | None = defaults.ALLOWED_LOSS
    batches: int = 1
    measures: Sequence[str] = defaults.WATCHED

    def __post_init__(self) -> None:
        require_fraction("alpha", self.alpha)
        for name, value in (("tolerance", self.tolerance), ("allowed loss", self.allowed_loss)):
            if not 0 <= (value or 0) < 1:
                raise InputError(f"the {name} must be at least 0 and below 1, not {value}")
        if self.batches < 1:
            raise InputError(f"the number of batches must be at least 1, not {self.batches}")
        names = [self.measures] if isinstance(self.measures, str) else self.measures
        object.__setattr__(self, "measures", tuple(dict.fromkeys(names)))
        if not names or not set(names) <= set(defaults.MEASURES):
            raise InputError(
                f"the measures must be among {listed(defaults.MEASURES)}, not {listed(names)}"
            )

    @property
    def level(self) -> float:
        """Each batch's share of alpha (Bonferroni), valid though they share a reference."""
        return self.alpha / self.batches

    @property
    def allowed(self) -> float:
        return defaults.ALLOWED_LOSS if self.allowed_loss is None else self.allowed_loss
