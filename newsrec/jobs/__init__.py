"""The jobs that beat starts, one a file. Each takes the time, and says what it did."""
