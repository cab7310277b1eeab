"""Data: generated, bundled, and brought by users."""
