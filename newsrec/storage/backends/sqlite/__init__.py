"""Django's database backend for SQLite."""
