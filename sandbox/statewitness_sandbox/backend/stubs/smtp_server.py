"""A mail server. A message is one row for each of its recipients."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, Session

from statewitness_sandbox.backend.api.secrets import Secrets
from statewitness_sandbox.backend.config import StubKeys
from statewitness_sandbox.backend.stubs.fields import Fields, row_of
from statewitness_sandbox.backend.stubs.ledger import Ledger
from statewitness_sandbox.contracts.schema import Table


class MailService:
    def __init__(self, keys: StubKeys, table: Table, ledger: Ledger, env: Mapping[str, str]) -> None:
        self._keys = keys
        self._table = table
        self._ledger = ledger
        self._secrets = Secrets()
        self._secrets.add_fields(dict(env))
        logging.getLogger("mail.log").disabled = True  # the library's, which would repeat messages

    def connection(self) -> asyncio.Protocol:
        """It takes any login, or none."""
        return SMTP(
            self,
            hostname="localhost",
            enable_SMTPUTF8=True,
            auth_require_tls=False,
            authenticator=lambda *_: AuthResult(success=True),
        )

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        fields = _fields_of(envelope.original_content or b"") | {"sender": envelope.mail_from}
        rows = [
            row_of(self._keys, self._table, fields | {"to": to}, self._secrets) for to in envelope.rcpt_tos
        ]
        fate, _ = self._ledger.receive(self._table.name, rows)
        if fate == "dropped" and server.transport:
            server.transport.close()
        return "451 The service is unavailable" if fate == "refused" else "250 OK"


def _fields_of(content: bytes) -> Fields:
    message, fields = message_from_bytes(content, policy=policy.default), {}
    with suppress(LookupError, ValueError):  # a message that cannot be decoded was sent all the same
        fields["subject"] = str(message.get("Subject", ""))
        if body := message.get_body(("plain", "html")):
            fields["text"] = body.get_content().replace("\r\n", "\n").strip()
    return fields
