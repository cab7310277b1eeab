"""Defaults that the library and the command line share."""

ALPHA = 0.05  # the chance that a batch without drift is called anything but stable
TOLERANCE = 0.05  # the largest D that is not worth an alarm
ALLOWED_LOSS = 0.02  # with labels: the largest estimated loss of accuracy that is no sign of harm
CONFIDENCE = 0.95
SAMPLE_SIZE = 200  # rows to label when checking an alarm
