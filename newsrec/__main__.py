"""The same as the `newsrec` command."""

from newsrec.cli import main

main()
