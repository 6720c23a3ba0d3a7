"""What is measured of each kind of unit. Each file gives rows in `metrics.COLUMNS`."""
