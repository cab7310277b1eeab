"""Verdicts on the claims, tables for people, and the report."""
