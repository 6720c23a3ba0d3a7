"""Django's database backend for PostgreSQL."""
