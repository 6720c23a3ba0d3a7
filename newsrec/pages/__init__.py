"""The code that keeps pages current: the stream process, and each web process's site cache."""
