"""What it takes to run an installation: its home, its stores and its processes."""
