"""Groups for new readers, and trials for new articles."""
