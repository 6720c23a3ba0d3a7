"""A sender that signs its webhooks as Ghost 5.130 does."""

import hmac
import json

from newsrec.base import clock


class Ghost:
    def __init__(self, site, *options):
        self.site = site
        self.url, self.secret = site.run("key", "create", "blog", "--ghost", *options).split()

    def signature(self, body, age=0):
        time = clock.now() - age
        digest = hmac.new(self.secret.encode(), f"{body}{time}".encode(), "sha256").hexdigest()
        return f"sha256={digest}, t={time}"

    def send(self, payload, age=0, signature=None):
        body = payload if isinstance(payload, str) else json.dumps(payload)
        signature = self.signature(body, age) if signature is None else signature
        headers = {"X-Ghost-Signature": signature}
        return self.site.http.post(self.url, content=body, headers=headers).status_code
