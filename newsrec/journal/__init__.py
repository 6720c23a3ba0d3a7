"""The journal of changes that a restore must not undo, such as erasures and revoked keys.

`notes` adds entries to a table, and `copies` keeps that table in files, in the home and beside the
latest backups. After a restore, `newsrec.ops.backup.replay` finds the files and applies them.
"""
