"""The guarded fetcher: the one way to request an address that a user or a feed supplied."""
