"""The numbers that claims and the report's text rest on, each computed from a result table."""
