"""The journal of changes that a restore must not undo, such as erasures and revoked keys.

Actions add entries to a table through `notes`, and `copies` keeps that table in files, in the home
and beside the latest backups. A restore has `search` find the files, and `replay` apply them.
"""
