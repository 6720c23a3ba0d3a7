"""What keeps pages current: the fold of the log, and each web process's copy of the site."""
