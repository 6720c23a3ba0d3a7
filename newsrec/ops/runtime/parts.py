"""The names of a site's parts, as `up --only` takes them."""

PARTS = ("web", "stream", "live", "batch", "scheduler", "courier", "push")
