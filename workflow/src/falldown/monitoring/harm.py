"""Signs that a shift has cost accuracy. Without one, a labelled reference raises no alarm."""

from falldown.monitoring.accuracy import AccuracyEstimate, Calibration, class_shares
from falldown.monitoring.profile import Profile

# The last three signs are safeguards: faults that accuracy alone would excuse.
VANISHED = 0.1  # of a predicted class's usual share
UNRECOGNISABLE = 0.5  # D


def sign_of_harm(
    calibration: Calibration,
    estimate: AccuracyEstimate,
    reference: Profile,
    batch: Profile,
    *,
    ks_d: float,
    allowed_loss: float,
) -> str | None:
    """The first sign that applies, in words. It needs two classes, and so a cut-off."""
    prior, usual, now = class_shares(calibration, reference, batch)
    error = 1 - calibration.accuracy
    if calibration.accuracy - estimate.accuracy > allowed_loss:
        return "the estimated accuracy fell"
    if (estimate.min_error or 0) > error:
        return "the predicted classes' shares moved by more than the usual error"
    if now < VANISHED * usual or 1 - now < VANISHED * (1 - usual):
        return "one class is hardly predicted any more"
    if ks_d > UNRECOGNISABLE:
        return "most scores have moved"
    if error >= min(prior, 1 - prior) - 1e-12:
        return "accuracy cannot excuse it, being no better than always guessing one class"
    return None
