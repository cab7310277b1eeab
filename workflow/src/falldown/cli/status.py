"""The exit statuses."""

FINE, ALARM, ERROR = 0, 1, 2
