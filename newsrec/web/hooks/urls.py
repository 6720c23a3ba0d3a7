"""The routes of the CMSs' hooks, under /api/v1/hooks/."""

from django.urls import path

from newsrec.web.hooks import ghost, wordpress

urlpatterns = [
    path("ghost", ghost.GhostView.as_view()),
    path("wordpress", wordpress.WordPressView.as_view()),
    path("wordpress/connection", wordpress.WordPressConnectionView.as_view()),
]
