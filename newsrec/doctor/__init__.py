"""`newsrec doctor`: finds what is wrong with an installation, and mends nothing."""
