"""Without a mail server, mail is written to files, which an erasure must reach too."""

import pytest
from django.core.mail import send_mass_mail

from tests.web.app.readers import Reader


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["bücher.example", "straße.example"])
def test_erasing_blanks_the_readers_mail_and_keeps_other_mail(site, settings, tmp_path, domain):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    settings.EMAIL_FILE_PATH = tmp_path
    ann = Reader()
    ann.sign_up()
    ann.press(ann.open("/reset"), "Send the link", email="ann@example.com")
    form = ann.open("/you/highlights")
    ann.press(form, "Subscribe", email=f"ann@{domain}", hour=7, timezone="UTC")
    names = ("bob", "ann", "joann")
    send_mass_mail([("News", f"Dear {name},", None, [f"{name}@example.com"]) for name in names])

    def kept():
        text = "".join(path.read_text() for path in tmp_path.iterdir())
        traces = ("/reset/", "/confirm", "Dear ann", "To: ann", "Dear bob", "Dear joann")
        return [trace for trace in traces if trace in text]

    assert len(kept()) == 6
    assert all(path.stat().st_size for path in tmp_path.iterdir())
    ann.press(ann.open("/you/erase"), "Erase everything")
    assert kept() == ["Dear bob", "Dear joann"]
