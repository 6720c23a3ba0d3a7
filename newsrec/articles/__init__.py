"""An article's parts, however it came: card, corrections, address and plain text."""
