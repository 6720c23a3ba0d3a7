"""A/B experiments: starting and ending them, measuring their units, and comparing their arms."""
