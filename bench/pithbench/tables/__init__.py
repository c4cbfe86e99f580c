"""A table and its renderings. Nothing here knows of runs or reports."""
