"""Keeps our copy of an API's list of posts."""

from collections.abc import Sequence
from dataclasses import dataclass

from newsrec.models import ArchivePost, SiteArchive
from newsrec.sources.sites.apis.api import Stub


@dataclass(frozen=True)
class PostList:
    archive: SiteArchive

    async def count(self) -> int:
        return await self.archive.posts.acount()

    async def changed(self, stubs: Sequence[Stub], new_too: bool = True) -> list[Stub]:
        """Returns the stubs that differ from ours, and with `new_too` those that we lack."""
        found = self.archive.posts.filter(key__in=[stub.key for stub in stubs])
        ours = {key: version async for key, version in found.values_list("key", "version")}
        unknown = {} if new_too else {stub.key: stub.version for stub in stubs}
        return [stub for stub in stubs if (unknown | ours).get(stub.key) != stub.version]

    async def note(self, stubs: Sequence[Stub]) -> None:
        """Has each post that is new or changed wait to be read."""
        posts = {
            stub.key: ArchivePost(
                archive=self.archive, key=stub.key, time=stub.published_at, version=stub.version
            )
            for stub in await self.changed(stubs)
        }
        await ArchivePost.objects.abulk_create(
            posts.values(),
            update_conflicts=True,
            unique_fields=["archive", "key"],
            update_fields=["time", "version", "is_waiting", "failures", "retry_at"],
        )

    async def page(self, number: int, size: int) -> list[str]:
        """Returns the keys that the API's page, in order of id, has if we are up to date."""
        keys = self.archive.posts.order_by("key").values_list("key", flat=True)
        return [key async for key in keys[(number - 1) * size : number * size]]

    async def keys(self) -> list[str]:
        return [key async for key in self.archive.posts.values_list("key", flat=True)]

    async def published_after(self, time: int) -> list[str]:
        keys = self.archive.posts.filter(time__gt=time).values_list("key", flat=True)
        return [key async for key in keys]

    async def waiting_among(self, stubs: Sequence[Stub]) -> list[ArchivePost]:
        found = self.archive.posts.filter(is_waiting=True, key__in=[stub.key for stub in stubs])
        return [post async for post in found]

    async def note_progress(self, total: int) -> None:
        """Sets how many posts the archive has, given the API's count, and how many are read."""
        archive, waiting = self.archive, self.archive.posts.filter(is_waiting=True)
        archive.listed = max(0, total - archive.unlisted)
        archive.read = min(archive.listed, await self.count() - await waiting.acount())

    async def ready(self, most: int) -> list[ArchivePost]:
        newest = self.archive.posts.filter(ArchivePost.ready()).order_by("-time")
        return [post async for post in newest[:most]]
