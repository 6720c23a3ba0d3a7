"""What the folders above this one can hear of articles."""

from django.dispatch import Signal

# Sent just before withdrawn articles come back, with their `documents` and the `time`.
restoring = Signal()
