"""Who may come in, and what is held on them: readers, the desk's people and API keys."""
