"""Backs up and restores the site of a test, in its own process."""

from newsrec.base.config import config
from newsrec.base.home import Home
from newsrec.ops.backup.archive import reading
from newsrec.ops.backup.backups import back_up, restore


class Backups:
    """Backs the test's site up, and restores it as if its home had been lost."""

    def __init__(self, folder):
        self.folder = folder
        self.lose_the_homes_journal()  # which earlier tests have written

    def make(self, name="nightly/site.backup"):
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        back_up(path)
        return path

    def restore(self, path, *, home_is_lost=True):
        """Returns what the restore says of the journal."""
        if home_is_lost:
            self.lose_the_homes_journal()
        Home(config().home).restoring.touch()  # so that the stores needn't be empty
        with reading(path) as archive:
            return "\n".join(restore(archive))

    def lose_the_homes_journal(self):
        for file in config().home.glob("*.journal"):
            file.unlink()
