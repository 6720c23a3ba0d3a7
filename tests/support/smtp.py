"""The handler of a real SMTP server on loopback."""

import email
import email.policy
import re

HANG_UP = "hang up"


class Inbox(list):
    """`replies` has the refusal for a step, or for RCPT to one address."""

    def __init__(self):
        self.replies, self.envelopes, self.asked_for = {}, [], []
        self.takes_8_bits, self.quota = True, None

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        return [each for each in responses if self.takes_8_bits or "8BITMIME" not in each]

    async def handle_MAIL(self, server, session, envelope, address, options):
        if refusal := self._refusal(server, "MAIL"):
            return refusal
        envelope.mail_from, envelope.mail_options = address, options
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.asked_for.append(address)
        if refusal := self._refusal(server, "RCPT") or self.replies.get(address):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if refusal := self._refusal(server, "DATA"):
            return refusal
        if len(self) == self.quota:
            return "550 5.4.5 Daily user sending limit exceeded."
        self.envelopes.append(envelope)
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def _refusal(self, server, step):
        if self.replies.get(step) == HANG_UP:
            server.transport.abort()
        return self.replies.get(step)

    def links(self):
        text = self[-1].get_body(["plain"]).get_content()
        return re.findall(r"http://[^/]+(/highlights/\S+)", text)

    def titles(self):
        html = self[-1].get_body(["html"]).get_content()
        return re.findall(r"<h2[^>]*><a[^>]*>(.*?)</a>", html)

    def recipients(self):
        return sorted(mail["To"] for mail in self)
