"""The readers' app: server-rendered pages that call the same capabilities as the API."""
