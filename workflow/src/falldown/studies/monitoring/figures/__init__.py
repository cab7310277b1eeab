"""The monitoring study's figures and printed tables."""
