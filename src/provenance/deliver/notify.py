"""Mail, chat and webhooks, through Apprise."""

import logging
import re
from functools import partial
from typing import Any

from provenance.deliver.channel import Channel, Undelivered
from provenance.errors import InputError
from provenance.report.formats.html import render_mail
from provenance.report.formats.markdown import render_markdown
from provenance.report.formats.terminal import render_plain
from provenance.report.outline import Outline
from provenance.version import USER_AGENT

_NEXT_URL = re.compile(r"[\s,]+(?=[\w+-]+://)")
# What chat services take for a mention, even in plain text. An @ inside an address is left alone.
_MENTION = re.compile(r"(?<![\w/])@|<(?=[!@#])")


def apprise_channels(urls: str) -> list[Channel]:
    if not urls.strip():
        return []
    import apprise  # slow to import, so only where it is used

    logging.getLogger("apprise").propagate = False  # its messages can quote a URL with its password
    asset = apprise.AppriseAsset(app_id=USER_AGENT.partition(" ")[0], app_desc="provenance", async_mode=False)
    found = []
    for number, url in enumerate(dict.fromkeys(_NEXT_URL.split(urls.strip())), 1):
        service = apprise.Apprise.instantiate(url, asset=asset)
        if service is None:
            raise InputError(f"URL {number} in PROVENANCE_NOTIFY is not one that Apprise accepts")
        found.append(Channel(f"{service.service_name} (URL {number})", url, partial(_send, service)))
    return found


def _send(service: Any, outline: Outline) -> None:
    import apprise

    # The subject has only our own words and numbers, so nothing from a record can reach a mail header.
    title = f"{outline.title}: {outline.headline}"
    form, body = _body(service, outline, service.body_maxlen - len(title) - 10)
    sender = apprise.Apprise()
    sender.add(service)
    kind = apprise.NotifyType.WARNING if outline.open_entries else apprise.NotifyType.INFO
    if not sender.notify(body=body, title=title, body_format=apprise.NotifyFormat(form), notify_type=kind):
        raise Undelivered("the service refused it or could not be reached")


def _body(service: Any, outline: Outline, room: int) -> tuple[str, str]:
    formats = service.notify_format
    preferred = formats[0] if isinstance(formats, tuple | list) else formats
    if preferred == "html" and len(mail := render_mail(outline)) <= room:
        return "html", mail
    if preferred == "markdown":
        return "markdown", render_markdown(outline, room)
    text = _MENTION.sub("\\g<0>\u200b", render_plain(outline))
    if len(text) > room:
        text = text[: max(0, room - 40)].rpartition("\n")[0] + "\n… the report has the rest."
    return "text", text
