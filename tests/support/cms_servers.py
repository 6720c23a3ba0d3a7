"""Stand-ins for the public APIs of WordPress and Ghost, with the faults that real servers have."""

import json
import math
import random
import re
from datetime import datetime, timedelta
from urllib.parse import parse_qsl, urlsplit

from tests.support.web_server import Reply

JSON = {"Content-Type": "application/json"}
HTML = {"Content-Type": "text/html"}


def at(minute):
    return (datetime.fromisoformat("2024-03-01") + timedelta(minutes=minute)).isoformat()


class Cms(dict):
    """A server's pages, where any path that isn't among them goes to the API.

    `posts` holds each post's title and times by its number. `fault` may answer a query instead,
    and `forced` replaces a query's parameters, or takes out those for which it has None.
    """

    def __init__(self, server, folder=""):
        super().__init__()
        server.pages, self.server, self.folder = self, server, folder
        self.url = self.links = server.url + folder
        self.posts, self.hidden, self.cap = {}, set(), 100
        self.fault, self.forced = lambda query: None, {}
        self._random = random.Random(0)

    def get(self, path, default=None):
        query = dict(parse_qsl(urlsplit(path).query)) | self.forced
        query = {name: value for name, value in query.items() if value is not None}
        route = urlsplit(path).path.removeprefix(self.folder)
        return super().get(path) or self.fault(query) or self.answer(route, query) or default

    def write(self, *numbers, title=None, published=None, modified=None):
        for number in numbers:
            time = number if published is None else published
            self.posts[number] = {
                "title": title or f"Post {number}",
                "published": at(time),
                "modified": at(time if modified is None else modified),
            }

    def page(self, numbers, order, is_descending, page, size):
        """Returns a page's numbers and the counts. As in SQL, ties come in any order."""
        found = [n for n in self.posts if numbers is None or n in numbers]
        self._random.shuffle(found)
        found.sort(key=lambda n: self.posts[n].get(order, n), reverse=is_descending)
        size = min(size, self.cap)
        shown = [n for n in found[(page - 1) * size : page * size] if n not in self.hidden]
        return shown, len(found), math.ceil(len(found) / size)


class WordPress(Cms):
    def __init__(self, server, folder="", root="/wp-json/"):
        super().__init__(server, folder)
        self.root, self.ignores_fields, self.guids = root, False, self.url
        link = f'<{self.url}{root}>; rel="https://api.w.org/"'
        self[f"{folder}/"] = Reply("<html></html>", headers=HTML | {"Link": link})

    def answer(self, path, query):
        is_pretty = self.root == "/wp-json/" and path.startswith("/wp-json/")
        route = path.removeprefix("/wp-json") if is_pretty else query.get("rest_route", "")
        if route == "/":
            return Reply(json.dumps({"name": "Bugle &amp; Post"}), headers=JSON)
        if one := re.fullmatch(r"/wp/v2/posts/(\d+)", route):
            if (number := int(one[1])) not in self.posts:
                return Reply("{}", 401, JSON)
            return Reply(json.dumps(self._post(number)), headers=JSON)
        if route != "/wp/v2/posts":
            return None
        numbers = set(map(int, query["include"].split(","))) if "include" in query else None
        order = {"date": "published"}.get(order := query.get("orderby", "date"), order)
        page, size = int(query.get("page", 1)), int(query.get("per_page", 10))
        shown, total, pages = self.page(numbers, order, query.get("order") != "asc", page, size)
        if total and page > pages:
            return Reply("{}", 400, JSON)
        posts = list(map(self._post, shown))
        if "_fields" in query and not self.ignores_fields:
            posts = [{name: post[name] for name in query["_fields"].split(",")} for post in posts]
        counts = {"X-WP-Total": str(total), "X-WP-TotalPages": str(pages)}
        return Reply(json.dumps(posts), headers=JSON | counts)

    def _post(self, number):
        post = self.posts[number]
        return {
            "id": number,
            "guid": {"rendered": f"{self.guids}/?p={number}"},
            "link": f"{self.links}/post-{number}/",
            "status": "publish",
            "date_gmt": post["published"],
            "modified_gmt": post["modified"],
            "title": {"rendered": post["title"]},
            "content": {"rendered": post.get("text", ""), "protected": "password" in post},
        }


class Ghost(Cms):
    def __init__(self, server):
        super().__init__(server)
        self.key = "0123456789abcdef0123456789"

    def answer(self, path, query):
        if path == "/":
            script = f'<script data-key="{self.key}" data-sodo-search="{self.url}/"></script>'
            return Reply(f"<html>{script}</html>", headers=HTML)
        if (route := path.removeprefix("/ghost/api/content/")) == path:
            return None
        if query.get("key") != self.key:
            return Reply("{}", 401, JSON)
        if route == "settings/":
            return Reply(json.dumps({"settings": {"title": "The Bugle"}}), headers=JSON)
        if route != "posts/":
            if (number := int(route.split("/")[1], 16)) not in self.posts:
                return Reply("{}", 404, JSON)
            return Reply(json.dumps({"posts": [self._post(number)]}), headers=JSON)
        ids = re.findall(r"'(\w+)'", query.get("filter", ""))
        name, direction = query.get("order", "published_at desc").split()
        order = {"published_at": "published", "updated_at": "modified"}.get(name)
        numbers, page = {int(id, 16) for id in ids} or None, int(query.get("page", 1))
        shown, total, pages = self.page(
            numbers, order, direction == "desc", page, int(query["limit"])
        )
        meta = {"pagination": {"total": total, "pages": pages or 1}}
        return Reply(
            json.dumps({"posts": list(map(self._post, shown)), "meta": meta}), headers=JSON
        )

    def _post(self, number):
        post = self.posts[number]
        return {
            "id": f"{number:024x}",
            "url": f"{self.links}/post-{number}/",
            "title": post["title"],
            "visibility": post.get("visibility", "public"),
            "published_at": f"{post['published']}.000+00:00",
            "updated_at": f"{post['modified']}.000+00:00",
        }
