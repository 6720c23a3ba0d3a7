"""The editors' desk, in Django's admin. Views validate, then call a capability."""
