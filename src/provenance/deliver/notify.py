"""Mail, chat and webhooks, through Apprise."""

import logging
import re
from functools import partial
from typing import Any

from provenance.deliver.channel import SECONDS_A_REPLY, Channel, Undelivered
from provenance.errors import InputError
from provenance.report.formats.html import render_mail
from provenance.report.formats.markdown import render_markdown
from provenance.report.formats.terminal import render_plain
from provenance.report.outline import Outline
from provenance.version import USER_AGENT

_NEXT_URL = re.compile(r"(?<![\s,])[\s,]++(?=[\w+-]+://)")
# What chat services take for a mention, even in plain text. An @ inside an address is left alone.
_MENTION = re.compile(r"(?<![\w/])@|<(?=[!@#])")


def apprise_channels(urls: str) -> list[Channel]:
    if not urls.strip():
        return []
    import apprise  # slow to import, so only where it is used

    logging.getLogger("apprise").propagate = False  # its messages can quote a URL with its password
    # With its own time limit it would send from a thread that Python waits for at exit. Channel sets ours.
    app_id = USER_AGENT.partition(" ")[0]
    asset = apprise.AppriseAsset(app_id=app_id, app_desc="provenance", async_mode=False, service_timeout=0)
    channels = []
    for number, url in enumerate(dict.fromkeys(_NEXT_URL.split(urls.strip())), 1):
        service = apprise.Apprise.instantiate(url, asset=asset)
        if service is None:
            raise InputError(f"URL {number} in PROVENANCE_NOTIFY is not one that Apprise accepts")
        # Apprise waits 4 s. A slower service would count as failed, and get the digest again and again.
        if "rto=" not in url:
            service.socket_read_timeout = SECONDS_A_REPLY
        if "cto=" not in url:
            service.socket_connect_timeout = SECONDS_A_REPLY
        channels.append(Channel(f"{service.service_name} (URL {number})", url, partial(_send, service)))
    return channels


def _send(service: Any, outline: Outline) -> None:
    import apprise

    # The subject has only our own words and numbers, so nothing from a record can reach a mail header.
    title = f"{outline.title}: {outline.headline}"
    form, body = _body(service, outline, service.body_maxlen - len(title.encode()) - 10)
    sender = apprise.Apprise()
    sender.add(service)
    kind = apprise.NotifyType.WARNING if outline.open_entries else apprise.NotifyType.INFO
    if not sender.notify(body=body, title=title, body_format=apprise.NotifyFormat(form), notify_type=kind):
        raise Undelivered("the service refused it or could not be reached")


def _body(service: Any, outline: Outline, room: int) -> tuple[str, str]:
    """`room` is taken as bytes, which is how some services count."""
    formats = service.notify_format
    preferred = formats[0] if isinstance(formats, tuple | list) else formats
    if preferred == "html" and len((mail := render_mail(outline)).encode()) <= room:
        return "html", mail
    if preferred == "markdown":
        return "markdown", _fitted(render_markdown(outline, room, "chat"), room)
    return "text", _fitted(_MENTION.sub("\\g<0>\u200b", render_plain(outline)), room)


def _fitted(text: str, room: int) -> str:
    if len(text.encode()) <= room:
        return text
    start = text.encode()[: max(0, room - 50)].decode(errors="ignore")
    shown = start.rpartition("\n")[0]
    left_out = len(text.splitlines()) - len(shown.splitlines())
    return f"{shown}\n… and {left_out:,} more lines in the report."
