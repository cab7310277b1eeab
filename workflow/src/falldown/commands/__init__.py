"""What each `falldown` command does once its arguments are parsed."""
