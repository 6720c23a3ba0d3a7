"""The checks of `newsrec doctor`, which finds what is wrong with a site and changes nothing."""
