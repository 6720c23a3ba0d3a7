"""The widget's routes, under /api/v1/widget."""

from django.urls import path

from newsrec.web.widget import list_views, views

urlpatterns = [
    path("pass", views.WidgetPassView.as_view()),
    path("layout", list_views.WidgetLayoutView.as_view()),
    path("picks", list_views.WidgetPicksView.as_view()),
    path("events", views.WidgetEventsView.as_view()),
    path("sign-in", views.WidgetSignInView.as_view()),
    path("erase", views.WidgetEraseView.as_view()),
]
