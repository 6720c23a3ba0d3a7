"""Each view checks what it was given, calls an action or reads a list, and renders."""
