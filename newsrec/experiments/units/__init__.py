"""The measurements of each kind of unit, as rows of `metrics.COLUMNS`."""
