"""A page's forms, sent by Django's test client as a browser sends them."""

from copy import deepcopy
from urllib.parse import urljoin, urlsplit

import lxml.html
from django.test import Client
from django.urls import resolve


class Button:
    """A button, with all that its form would send from the page as it was loaded."""

    def __init__(self, client, address, form, button):
        self.client, self.words = client, " ".join(button.text_content().split())
        self.to = urljoin(address, form.get("action", ""))
        self.route = resolve(urlsplit(self.to).path).url_name
        self.names = set(form.inputs.keys())
        self.fields = {}
        for name, value in form.form_values():
            self.fields.setdefault(name, []).append(value.removeprefix("\n").replace("\n", "\r\n"))
        for box in form.xpath(".//input[@name][not(@value)][@type!='checkbox'][@type!='file']"):
            self.fields[box.name] = [""]
        if name := button.get("name"):
            self.fields[name] = [button.get("value", "")]

    def press(self, cookies=None, **typed):
        """An empty list unticks a box. Other cookies than the browser's present ones may go."""
        client = self.client
        if cookies is not None:
            client = Client(enforce_csrf_checks=True, **client.defaults)
            client.cookies = deepcopy(cookies)
        for file in typed.values():
            getattr(file, "seek", int)(0)
        return client.post(self.to, self.fields | typed)


def buttons_at(client, address):
    page = client.get(address)
    if page.status_code != 200 or "html" not in page["Content-Type"]:
        return []
    return [
        Button(client, address, form, button)
        for form in lxml.html.fromstring(page.text).xpath("//form[@method='post']")
        for button in form.xpath(".//button[not(@type) or @type='submit']")
        if not form.get("action", "").endswith("/logout/")  # every page of the desk has it
    ]


def button_at(client, address, words):
    return next(each for each in buttons_at(client, address) if each.words == words)
