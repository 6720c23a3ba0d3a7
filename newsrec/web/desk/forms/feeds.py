"""The forms that add and edit a feed source."""

from django import forms

from newsrec.files.columns import LABEL_LENGTH
from newsrec.models.feed_source import WEEK_MINUTES
from newsrec.web.desk.forms.fields import DeskEditForm, EditionsField

_REPLACES = "Replaces what the feed says."


class FeedForm(DeskEditForm):
    interval_minutes = forms.IntegerField(
        label="Minutes between polls", initial=15, min_value=1, max_value=WEEK_MINUTES
    )
    category = forms.CharField(
        label="Section", required=False, max_length=LABEL_LENGTH, help_text=_REPLACES
    )
    publisher = forms.CharField(required=False, max_length=LABEL_LENGTH, help_text=_REPLACES)
    editions = EditionsField(help_text="Those that its articles go to, one a line.")
    full_text = forms.BooleanField(label="Read each article’s own page", required=False)


class NewFeedForm(FeedForm):
    url = forms.CharField(
        label="Address",
        max_length=2000,
        help_text="Of your site, such as https://example.com, or of a feed or a sitemap.",
    )

    is_new = True
    field_order = ["url"]
