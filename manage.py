#!/usr/bin/env python
"""The same as the `newsrec` command."""

from newsrec.cli import main

if __name__ == "__main__":
    main()
