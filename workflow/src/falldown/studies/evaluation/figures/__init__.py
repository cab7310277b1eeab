"""The evaluation study's figures and printed tables."""
