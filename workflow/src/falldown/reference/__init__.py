"""Joins the monitoring method to its files and to scikit-learn."""
