"""A home page for the tests of what layouts leave in the log."""

TOP = {"name": "top", "list": "recommended", "limit": 3}
RAIL = {"name": "rail", "list": "latest", "limit": 2, "surface": "side"}


class HomePage:
    """One serving of a layout, and its reader's reports on it."""

    def __init__(self, site, reader, *modules):
        self.site, self.reader = site, reader
        body = {"modules": modules or [TOP, RAIL]}
        answer = site.http.post(f"/readers/{reader}/layout", json=body).raise_for_status().json()
        self.request_id = answer["request_id"]
        self.ids = {m["name"]: [item["id"] for item in m["items"]] for m in answer["modules"]}

    def report(self, kind, *ids, **fields):
        named = {"reader_id": self.reader, "type": kind, "request_id": self.request_id}
        self.site.send(*(named | {"article_id": id} | fields for id in ids))
