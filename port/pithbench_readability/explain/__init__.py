"""Why each block was kept or removed."""
