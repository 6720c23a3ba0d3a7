"""The routes of the CMSs' hooks, under /api/v1/hooks/."""

from django.urls import path

from newsrec.web.hooks import ghost

urlpatterns = [
    path("ghost", ghost.GhostView.as_view()),
]
