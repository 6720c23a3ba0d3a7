"""A/B experiments: assigning units to arms, measuring them, and comparing the arms."""
