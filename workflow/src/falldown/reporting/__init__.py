"""Figures, printed tables, claims and pages, all made from tidy tables."""
