"""Matrix factorisation on how long visitors stayed."""
