"""Model-written posts, in the shapes that WordPress and Ghost give them."""

import json

SITE = "https://bugle.example"
GHOST_ID = "6500000000000000000000a1"


def cdata(tag, text):
    return f"<{tag}><![CDATA[{text}]]></{tag}>"


def term(taxonomy, name, slug=None):
    slug = slug or name.lower()
    return f'<category domain="{taxonomy}" nicename="{slug}"><![CDATA[{name}]]></category>'


def meta(name, value):
    return f"<wp:postmeta>{cdata('wp:meta_key', name)}{cdata('wp:meta_value', value)}</wp:postmeta>"


def item(id=7, *more, title="Pool reopens", content="It opens.", **fields):
    fields = {
        "post_id": id,
        "post_date": "2024-05-01 12:00:00",
        "post_date_gmt": "2024-05-01 10:00:00",
        "post_modified_gmt": "2024-05-02 10:00:00",
        "status": "publish",
        "post_type": "post",
        "post_password": "",
    } | fields
    return (
        f"<item>{cdata('title', title)}<link>{SITE}/post-{id}/</link>\n"
        f'<guid isPermaLink="false">{SITE}/?post_type=post&#038;p={id}</guid>'
        f"{cdata('dc:creator', 'ann')}{cdata('content:encoded', content)}"
        f"{''.join(cdata(f'wp:{name}', value) for name, value in fields.items())}"
        f"{''.join(more)}</item>\n"
    )


def export(*items):
    return (
        '<?xml version="1.0" encoding="UTF-8" ?>\n<!-- Not an <item> -->\n<rss version="2.0" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.2/">'
        "<channel><title>The Bugle</title><language>en-GB</language>"
        f"<wp:author>{cdata('wp:author_login', 'ann')}"
        f"{cdata('wp:author_display_name', 'Ann Lee')}</wp:author>"
        "<wp:category><wp:term_id>5</wp:term_id>"
        f"{cdata('wp:category_nicename', 'town')}</wp:category>"
        f"<image><title>A logo</title></image>\n{''.join(items)}</channel>\n</rss>\n"
    )


def rest_post(id=7, title="Pool reopens", content="<p>It opens.</p>\n", excerpt=None, **fields):
    return {
        "id": id,
        "date": "2024-05-01T12:00:00",
        "date_gmt": "2024-05-01T10:00:00",
        "guid": {"rendered": f"{SITE}/?post_type=post&#038;p={id}"},
        "modified_gmt": "2024-05-02T10:00:00",
        "status": "publish",
        "type": "post",
        "link": f"{SITE}/post-{id}/",
        "title": {"rendered": title},
        "content": {"rendered": content, "protected": False},
        "excerpt": {"rendered": content if excerpt is None else excerpt, "protected": False},
        "meta": [],
    } | fields


def ghost_post(*without, **fields):
    post = {
        "id": GHOST_ID,
        "title": "Pool reopens",
        "slug": "pool",
        "html": "<p>It opens.</p>",
        "feature_image": None,
        "status": "published",
        "visibility": "public",
        "updated_at": "2024-05-02T10:00:00.000Z",
        "published_at": "2024-05-01T12:00:00.000+02:00",
        "custom_excerpt": None,
        "url": f"{SITE}/pool/",
    } | fields
    return {name: value for name, value in post.items() if name not in without}


def ghost_export(*posts, **tables):
    data = {"posts": list(posts), **tables}
    return json.dumps({"db": [{"meta": {"exported_on": 1, "version": "5.0.0"}, "data": data}]})
