"""What every layer uses: the settings, the clock, the home, logs and errors."""
