"""The readers' app: pages that are rendered on the server, on the same actions as the API."""
