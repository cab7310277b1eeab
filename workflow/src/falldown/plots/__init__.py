"""What users and studies both draw, and the style of all figures and pages."""
