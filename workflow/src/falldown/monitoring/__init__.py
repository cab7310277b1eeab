"""The monitoring method: arrays in, frozen dataclasses out."""
