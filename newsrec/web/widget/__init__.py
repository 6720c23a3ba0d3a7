"""The widget: a script for publishers' own pages, and the few routes that a public key opens."""
