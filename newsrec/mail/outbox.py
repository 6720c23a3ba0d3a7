"""Hands mail to the mail server, or with none writes it to files."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from email import message_from_bytes, policy
from smtplib import SMTP, SMTPDataError, SMTPResponseException

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends import smtp
from django.utils.encoding import force_bytes, force_str

from newsrec.base.config import config
from newsrec.mail import health, messages
from newsrec.mail.errors import MailError, NoReply, ServerError, Step, refusal

_SEVEN_BITS = policy.compat32.clone(cte_type="7bit", linesep="\r\n")


class Outbox(AbstractContextManager["Outbox"]):
    """A connection that opens when it is needed, and again after a failure.

    Django's backend connects and signs in. The steps of a mail are taken here, since Django neither
    declares 8-bit text nor says at which step a connection was lost.
    """

    def __init__(self) -> None:
        if not config().mail_url:
            settings.EMAIL_FILE_PATH.mkdir(mode=0o700, exist_ok=True)
        self._backend = get_connection()

    def __exit__(self, *_: object) -> None:
        self._close()

    def check(self, recipient: str | None = None) -> None:
        """Raises a MailError unless the server takes our sender, and the recipient if given."""
        if not isinstance(self._backend, smtp.EmailBackend):
            return  # opening a file backend would leave an empty file
        with self._connected() as server:
            if server:
                _expect("MAIL", *server.mail(messages.sender()))
                if recipient:
                    _expect("RCPT", *server.rcpt(messages.recipient(recipient)))
                server.rset()

    def send(self, mail: EmailMessage) -> None:
        """Sends a mail to its one recipient, or raises a MailError."""
        with self._connected() as server:
            if server:
                _transfer(server, mail)
            else:
                self._backend.send_messages([mail])
        health.note_success()

    @contextmanager
    def _connected(self) -> Iterator[SMTP | None]:
        try:
            with _as_mail_errors():
                backend = self._backend
                backend.open()
                if server := backend.connection if isinstance(backend, smtp.EmailBackend) else None:
                    server.ehlo_or_helo_if_needed()
                yield server
        except MailError as error:
            self._close()  # the server may have hung up, or be in the middle of a mail
            if isinstance(error, ServerError):
                health.note_failure(error)
            raise

    def _close(self) -> None:
        with suppress(OSError):
            self._backend.close()


def _transfer(server: SMTP, mail: EmailMessage) -> None:
    content = mail.message().as_bytes(linesep="\r\n")  # type: ignore[call-arg]
    options = []
    if not content.isascii():
        # RFC 6152 allows 8-bit text only where it is offered, and then declared.
        if server.has_extn("8bitmime"):
            options.append("BODY=8BITMIME")
        else:
            content = message_from_bytes(content).as_bytes(policy=_SEVEN_BITS)
    [recipient] = mail.recipients()
    _expect("MAIL", *server.mail(messages.sender(), options))
    _expect("RCPT", *server.rcpt(recipient))
    try:
        reply = server.data(content)
    except SMTPDataError as error:
        reply = error.smtp_code, force_bytes(error.smtp_error)
    except OSError as error:
        raise NoReply(f"The mail server didn't say whether it took a mail: {error}") from None
    _expect("DATA", *reply)


def _expect(step: Step, code: int, reply: bytes) -> None:
    if not 200 <= code < 300:
        raise refusal(step, code, reply)


@contextmanager
def _as_mail_errors() -> Iterator[None]:
    try:
        yield
    except SMTPResponseException as error:
        reply = f"{error.smtp_code} {force_str(error.smtp_error, errors='replace')}"
        raise ServerError(f"The mail server refused the connection: {reply}") from None
    except OSError as error:
        raise ServerError(f"The connection to the mail server failed: {error}") from None
