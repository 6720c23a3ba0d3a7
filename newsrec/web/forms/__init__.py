"""What the forms of the app and the desk share: a second press, or a stale page, does no harm."""
