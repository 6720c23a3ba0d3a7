"""The baseline for pages: DRF, one script in Redis, and ten ready cards. It ranks nothing."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse
from django.urls import path
from redis import Redis

settings.configure(
    ALLOWED_HOSTS=["*"],
    ROOT_URLCONF=__name__,
    REST_FRAMEWORK={"DEFAULT_AUTHENTICATION_CLASSES": (), "UNAUTHENTICATED_USER": None},
)
app = get_wsgi_application()

from rest_framework.decorators import api_view  # noqa: E402 (it reads the settings)

_CARD = b'{"id":%d,"title":"' + b"t" * 70 + b'","summary":"' + b"s" * 200 + b'"}'
_CARDS = [_CARD % number for number in range(100)]
_next_ten = Redis.from_url(os.environ["REDIS_URL"]).register_script(
    "redis.call('EXPIRE', KEYS[1], 60) return redis.call('INCRBY', KEYS[1], 10) % 100"
)


@api_view()
def page(request: HttpRequest, reader: str) -> HttpResponse:
    first = _next_ten([f"bare:{reader}"])
    items = b",".join(_CARDS[first : first + 10])
    return HttpResponse(b'{"items":[%b]}' % items, content_type="application/json")


urlpatterns = [path("api/v1/readers/<reader>/recommended", page)]
