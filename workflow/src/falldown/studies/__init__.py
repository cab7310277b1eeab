"""The experiments: data and settings in, tidy tables out."""
