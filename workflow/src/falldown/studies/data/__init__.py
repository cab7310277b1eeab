"""The studies' data sets."""
