"""Applies the journal to a restored site, so that a restore undoes no erasure or revocation."""
