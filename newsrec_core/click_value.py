"""The value of a click, by what came of it, so that bait doesn't win. A bare click is 1."""

BOUNCE_SECONDS = 10  # a shorter read is a bounce
LONG_SECONDS = 45

BOUNCE = 0.25
LONG_READ = 2.0
ENDORSED = 3.0  # liked, collected or shared
DISLIKED = -2.0
