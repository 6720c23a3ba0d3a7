"""The night's jobs, in order. One that fails stops none of the others."""

from newsrec.jobs.groups import GROUPS
from newsrec.jobs.hot import HOT
from newsrec.jobs.lists import LISTS
from newsrec.jobs.portraits import PORTRAITS

NIGHTLY = (PORTRAITS, HOT, GROUPS, LISTS)
