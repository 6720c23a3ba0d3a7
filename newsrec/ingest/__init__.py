"""Users' files, read into typed frames and written back. Nothing here knows Django or a store."""
