"""Each operation's tag, id and summary, in the order of the API's page.

Generated clients name their modules and functions by the tags and ids, so one that has been
released never changes. The examples must work in this order, with a group's DELETEs last.
"""

from typing import NamedTuple


class Name(NamedTuple):
    tag: str
    id: str
    summary: str


_BY_TAG = {
    "articles": {
        "PUT /articles/{id}": ("put_article", "Publish or replace an article"),
        "GET /articles/{id}": ("get_article", "Get an article"),
        "GET /articles/{id}/notices": ("list_notices", "List an article's corrections"),
        "POST /articles/{id}/notices/amend": ("amend_notice", "Reword or remove a correction"),
    },
    "pages": {
        "GET /readers/{id}/recommended": ("next_recommended", "Get a reader's next page"),
        "GET /readers/{id}/hot": ("next_hot", "Get a reader's next hot page"),
        "POST /readers/{id}/layout": ("get_layout", "Fill a home page's modules"),
        "GET /hot": ("list_hot", "Get the hot list"),
        "GET /articles/{id}/related": ("list_related", "List related articles"),
        "GET /readers/{id}/suggested": ("list_suggested", "List articles by ALS or SQL"),
        "GET /readers/{id}/topics": ("list_topics", "List topics for a reader"),
        "GET /trends": ("list_trends", "List what is trending"),
    },
    "events": {
        "POST /events": ("send_events", "Report what readers did"),
    },
    "readers": {
        "PUT /readers/{id}": ("put_reader", "Set a reader's profile"),
        "GET /readers/{id}": ("get_reader", "Get a reader's profile"),
        "POST /readers/{id}/merge": ("merge_reader", "Merge a visitor into a reader"),
        "POST /readers/{id}/token": ("create_token", "Issue a reader's token"),
        "PUT /readers/{id}/highlights": ("subscribe_to_highlights", "Subscribe to e-mail"),
        "GET /readers/{id}/highlights": ("get_highlights", "Get an e-mail subscription"),
        "DELETE /readers/{id}/highlights": ("unsubscribe_from_highlights", "Stop the e-mail"),
        "PUT /readers/{id}/opt-out": ("opt_out", "Opt out of profiling"),
        "DELETE /readers/{id}/opt-out": ("end_opt_out", "Opt in again"),
    },
    "reports": {
        "GET /reports": ("get_report", "Get a report"),
        "GET /reports.csv": ("get_report_csv", "Download a report as CSV"),
        "GET /reports.xlsx": ("get_report_xlsx", "Download a report as xlsx"),
    },
    "rules": {
        "PUT /rules/{name}": ("put_rule", "Make or replace a rule"),
        "GET /rules/{name}": ("get_rule", "Get a rule"),
        "GET /rules": ("list_rules", "List the rules"),
        "GET /readers/{id}/why/{article}": ("explain_article", "Explain an article's place"),
        "DELETE /rules/{name}": ("delete_rule", "Delete a rule"),
    },
    "headlines": {
        "PUT /articles/{id}/headlines": ("put_headline_test", "Start a headline test"),
        "GET /articles/{id}/headlines": ("get_headline_test", "Get a headline test"),
        "POST /articles/{id}/headlines/winner": ("pick_headline", "Pick the winning headline"),
        "DELETE /articles/{id}/headlines": ("remove_headline_test", "Remove a headline test"),
    },
    "experiments": {
        "PUT /experiments/{name}": ("put_experiment", "Start or change an experiment"),
        "GET /experiments/{name}": ("get_experiment", "Get an experiment"),
        "GET /experiments": ("list_experiments", "List the experiments"),
        "POST /experiments/{name}/pause": ("pause_experiment", "Pause an experiment"),
        "POST /experiments/{name}/start": ("start_experiment", "Resume an experiment"),
        "GET /experiments/{name}/report": ("get_experiment_report", "Get an experiment's report"),
        "GET /experiments/{name}/report.csv": ("get_experiment_report_csv", "Download a report"),
        "POST /experiments/{name}/stop": ("stop_experiment", "Stop an experiment"),
        "POST /experiments/{name}/ship": ("ship_experiment", "Give every reader one arm"),
        "DELETE /experiments/{name}": ("delete_experiment", "Delete an experiment"),
    },
    "newsletters": {
        "POST /readers/{id}/feeds": ("create_feed_addresses", "Issue a reader's feeds"),
        "GET /reader-feeds/{token}/rss": ("get_rss_feed", "Get a reader's picks as RSS"),
        "GET /reader-feeds/{token}/json": ("get_json_feed", "Get a reader's picks as JSON"),
        "DELETE /readers/{id}/feeds": ("revoke_feed_addresses", "Revoke a reader's feeds"),
        "DELETE /reader-feeds": ("revoke_all_feed_addresses", "Revoke every reader's feeds"),
    },
    "social": {
        "PUT /readers/{id}/social": ("put_social_settings", "Set an account's choices"),
        "GET /readers/{id}/social": ("get_social_settings", "Get an account's choices"),
        "PUT /readers/{id}/follows/{other}": ("follow", "Follow an account"),
        "GET /readers/{id}/follows": ("list_follows", "List whom a reader follows"),
        "GET /readers/{id}/followers": ("list_followers", "List a reader's followers"),
        "PUT /readers/{id}/contacts/{other}": ("add_contact", "Add a contact"),
        "GET /readers/{id}/contacts": ("list_contacts", "List a reader's contacts"),
        "PUT /readers/{id}/mutes/{other}": ("mute", "Mute an account"),
        "GET /readers/{id}/mutes": ("list_mutes", "List whom a reader mutes"),
        "PUT /readers/{id}/blocks/{other}": ("block", "Block an account"),
        "GET /readers/{id}/blocks": ("list_blocks", "List whom a reader blocks"),
        "GET /readers/{id}/social-context": ("get_social_context", "List friends who liked it"),
        "GET /readers/{id}/who-to-follow": ("list_who_to_follow", "Suggest accounts to follow"),
        "DELETE /readers/{id}/follows/{other}": ("unfollow", "Stop following an account"),
        "DELETE /readers/{id}/contacts/{other}": ("remove_contact", "Remove a contact"),
        "DELETE /readers/{id}/mutes/{other}": ("unmute", "Unmute an account"),
        "DELETE /readers/{id}/blocks/{other}": ("unblock", "Unblock an account"),
        "DELETE /readers/{id}/who-to-follow/{other}": ("dismiss_account", "Dismiss a suggestion"),
    },
    "push": {
        "GET /readers/{id}/notifications": ("list_notifications", "Get a reader's inbox"),
        "POST /readers/{id}/notifications": ("mark_notifications", "Mark notifications as seen"),
        "GET /push-key": ("get_push_key", "Get the site's key for Web Push"),
        "POST /readers/{id}/push-subscriptions": ("subscribe_to_push", "Subscribe a browser"),
        "PUT /readers/{id}/stories/{article}": ("follow_story", "Follow a story"),
        "POST /readers/{id}/live": ("go_live", "Say that an account is live"),
        "POST /breaking": ("send_breaking", "Send breaking news"),
        "PUT /webhooks/{name}": ("put_webhook", "Add or change a webhook"),
        "GET /webhooks": ("list_webhooks", "List the webhooks"),
        "DELETE /readers/{id}/push-subscriptions": ("unsubscribe_from_push", "Stop Web Push"),
        "DELETE /readers/{id}/stories/{article}": ("unfollow_story", "Stop following a story"),
        "DELETE /webhooks/{name}": ("delete_webhook", "Delete a webhook"),
    },
    "widget": {
        "GET /widget/picks": ("get_public_picks", "Get a list for anyone"),
        "POST /widget/picks": ("get_widget_picks", "Get a list for one visitor"),
        "GET /widget/layout": ("get_public_layout", "Fill modules for anyone"),
        "POST /widget/layout": ("get_widget_layout", "Fill modules for one visitor"),
        "POST /widget/pass": ("create_pass", "Issue a visitor's pass"),
        "POST /widget/events": ("send_widget_events", "Report what a visitor did"),
        "POST /widget/sign-in": ("sign_in", "Merge a pass into a reader"),
        "POST /widget/erase": ("erase_pass", "Erase a visitor"),
    },
    "hooks": {
        "POST /hooks/wordpress/connection": ("connect_wordpress", "Connect a WordPress site"),
        "POST /hooks/wordpress": ("deliver_wordpress_posts", "Deliver WordPress posts"),
        "POST /hooks/ghost": ("deliver_ghost_post", "Deliver a Ghost post"),
    },
    "removal": {
        "DELETE /articles/{id}": ("withdraw_article", "Withdraw an article"),
        "DELETE /readers/{id}": ("erase_reader", "Erase a reader"),
    },
}
# Keyed by an operation's method and its path under /api/v1.
NAMES = {route: Name(tag, *name) for tag, names in _BY_TAG.items() for route, name in names.items()}
