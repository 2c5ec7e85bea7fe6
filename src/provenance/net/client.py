"""Requests that always end in a value: redirects, cookies, retries and the deadline."""

import asyncio
import contextlib
import json
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from urllib.parse import urlencode

from provenance.config.keys import Network
from provenance.model.codes import Reason
from provenance.model.web import Hop, Response, Traffic, split_headers
from provenance.net.addresses import Target, redirect_target, requestable
from provenance.net.bodies import GLIMPSE_BYTES, PAGE_BYTES, Undecodable, read_body
from provenance.net.connection import BROKEN, Connection
from provenance.net.guard import Unreachable
from provenance.net.hosts import LONGEST_PAUSE, Host, Pace, http_date, is_transient, retry_after
from provenance.net.session import Allowance, Session, seconds_left
from provenance.net.transport import Request, Transport
from provenance.text.urls import makes_capture, site
from provenance.version import USER_AGENT

MAX_HOPS = 20
BYTES_IN_FLIGHT = 64 * 2**20  # of large bodies; each is copied about three times on its way to the parser
ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
REDIRECTS = (301, 302, 303, 307, 308)
REDIRECT_PATIENCE = 1  # seconds for a redirect's body, which is read only so that the connection can be used again
_STALLED = (Reason.TIMEOUT, Reason.NO_ROUTE)


@dataclass(frozen=True, slots=True)
class RequestOptions:
    """How to ask for an address."""

    accept: str = ACCEPT
    etags: Mapping[str, str] = field(default_factory=dict)  # by address, for a conditional request
    authorization: str = ""  # sent only to the origin first asked
    authorization_header: str = "Authorization"
    form: Mapping[str, str] | None = None  # makes it a POST
    json: Mapping[str, Sequence[str]] | None = None  # so does this
    retry: bool = True  # failures are retried, and count against the site
    follow_up: bool = False  # to an answer that the site gave, so it is sent even if other addresses are forbidden
    follow_redirects: bool = True
    timeout: float | None = None  # if not the configured one
    most_bytes: int | None = None  # if not the limit for its type
    host: Host | None = None  # a queue of its own, for a part of a site that has other limits


class Client:
    """Fetches politely, and turns every failure into a `Response`. `paces` are the limits that services publish."""

    def __init__(self, settings: Network, paces: Mapping[str, Pace] | None = None) -> None:
        self.settings = settings
        self._answered: dict[str, float | None] = {}
        self._failed: dict[str, Reason] = {}
        self._paces = paces or {}
        self._transport = Transport(settings)
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._allowance = Allowance(BYTES_IN_FLIGHT)
        self._hosts: dict[str, Host] = {}
        self._user_agent = f"{USER_AGENT[:-1]}; mailto:{settings.contact})" if settings.contact else USER_AGENT

    async def aclose(self) -> None:
        self._transport.close()

    def traffic(self) -> Traffic:
        failed = {name: reason for name, reason in self._failed.items() if name not in self._answered}
        private = {name.removeprefix("www."): address for name, address in self._transport.private_names.items()}
        return Traffic(self._answered, failed, private)

    def host(self, url: str) -> Host:
        name = site(url)
        if name not in self._hosts:
            self._hosts[name] = self.new_host(self._pace(name))
        return self._hosts[name]

    def new_host(self, pace: Pace) -> Host:
        return Host(pace, self._slots)

    def session(self) -> Session:
        return Session(self._allowance)

    async def get(self, url: str, options: RequestOptions | None = None, session: Session | None = None) -> Response:
        if session is None:
            with contextlib.closing(self.session()) as session:
                return await self.get(url, options, session)
        options = options or RequestOptions()
        hops = session.hops
        first = target = requestable(url)
        asked: Counter[tuple[str, bytes | None]] = Counter()
        while first and target:
            url = target.url
            if makes_capture(url) and not options.form:
                return Response(url, hops=tuple(hops), failure=Reason.MAKES_CAPTURE, detail="it was not requested")
            request = self._request(target, options, session, authorized=target.origin == first.origin)
            # Coming back to an address is a loop only when no new cookie has been set.
            key = url, request.headers.get("Cookie")
            asked[key] += 1
            if asked[key] > 2 or len(hops) >= MAX_HOPS:
                return Response(url, hops=tuple(hops), failure=Reason.REDIRECT_LOOP, detail="endless redirects")
            response = await self._send(request, options, session)
            is_redirect = response.status in REDIRECTS and "location" in response.headers
            if not is_redirect or options.form or options.json or not options.follow_redirects:
                return replace(response, hops=tuple(hops)) if hops else response
            hops.append(Hop(url, response.status))
            url = redirect_target(url, response.headers["location"])
            target = requestable(url)
        failure = Reason.BAD_REDIRECT if hops else Reason.INVALID_URL
        return Response(url, hops=tuple(hops), failure=failure, detail=f"cannot request {url[:200]}")

    def _pace(self, name: str) -> Pace:
        pace = self._paces.get(name) or Pace(self.settings.host_interval, self.settings.host_concurrency)
        configured = self.settings.limits_of(name)
        if configured is None:
            return pace
        interval = pace.interval if configured.interval is None else configured.interval
        return replace(pace, interval=interval, concurrency=configured.concurrency or pace.concurrency)

    def _request(self, target: Target, options: RequestOptions, session: Session, *, authorized: bool) -> Request:
        headers = {
            "Host": target.origin.netloc.encode(),
            "User-Agent": self._user_agent.encode(),
            "Accept": options.accept.encode(),
            "Accept-Language": b"en, *;q=0.5",  # always the same, so that a page is compared with itself
            "Accept-Encoding": b"gzip, deflate",
        }
        if etag := options.etags.get(target.url):
            headers["If-None-Match"] = etag.encode("latin-1")
        if options.authorization and authorized:
            headers[options.authorization_header] = options.authorization.encode()
        if cookies := session.cookies_for(target.url):
            headers["Cookie"] = cookies.encode("latin-1")
        if options.form:
            kind, body = b"application/x-www-form-urlencoded", urlencode(options.form).encode()
        elif options.json:
            kind, body = b"application/json", json.dumps(options.json).encode()
        else:
            return Request(target, headers)
        return Request(target, headers | {"Content-Length": b"%d" % len(body), "Content-Type": kind}, body)

    async def _send(self, request: Request, options: RequestOptions, session: Session) -> Response:
        """One request, tried again while its failure may pass."""
        host = options.host or self.host(request.target.url)
        first = last = await self._attempt(host, request, options, session)
        if not options.retry:
            return first
        host.note_first_response(first)
        for retry in range(self.settings.retries):
            if not (is_transient(last) and host.worth_retrying and (retry_after(last) or 0) <= LONGEST_PAUSE):
                break
            await asyncio.sleep(min(self.settings.retry_wait * 2**retry, LONGEST_PAUSE))
            last = await self._attempt(host, request, options, session)
            if first.failure in _STALLED:  # each stall costs a whole deadline
                break
        response = first if last.failure is Reason.NOT_ASKED else last
        host.note_final_response(response)
        return response

    async def _attempt(self, host: Host, request: Request, options: RequestOptions, session: Session) -> Response:
        url = request.target.url
        session.close()  # bodies that wait for room hold the slots that this request is about to wait for
        if skipped := host.instead_of_asking(url, follow_up=options.follow_up):
            return skipped
        async with host:
            if skipped := host.instead_of_asking(url, follow_up=options.follow_up):  # given up while this one waited
                host.refund()
                return skipped
            response = await self._within_deadline(host, request, options, session)
            if response.status == host.pace.throttles_with:
                response = replace(
                    response, status=429, detail=f"HTTP {response.status}, its way to say too many requests"
                )
            if response.failure and response.failure not in (Reason.PRIVATE_ADDRESS, Reason.INVALID_URL):
                self._failed[site(url)] = response.failure
            pause = retry_after(response) or 0
            if pause <= LONGEST_PAUSE:
                host.pause(pause)
        if response.failure is Reason.UNREADABLE and request.headers["Accept-Encoding"] != b"identity":
            request.headers["Accept-Encoding"] = b"identity"
            return await self._attempt(host, request, options, session)
        return response

    async def _within_deadline(
        self, host: Host, request: Request, options: RequestOptions, session: Session
    ) -> Response:
        url, seconds = request.target.url, options.timeout or self.settings.timeout
        try:
            async with asyncio.timeout(seconds) as deadline:
                return await self._exchange(request, options, session, deadline)
        except Undecodable:
            return Response(url, failure=Reason.UNREADABLE, detail="the body is not encoded as declared")
        except TimeoutError:
            if request.target.origin.host not in self._transport.connected:
                return Response(url, failure=Reason.NO_ROUTE, detail=f"no connection in {seconds:g} s")
            return Response(url, failure=Reason.TIMEOUT, detail=f"no complete answer in {seconds:g} s")
        except Unreachable as error:
            if error.reason not in (Reason.REFUSED, Reason.CERTIFICATE):
                host.refund()
            return Response(url, failure=error.reason, detail=error.detail)
        except BROKEN as error:
            return Response(url, failure=Reason.BROKEN_REPLY, detail=str(error)[:200] or "the connection was dropped")

    async def _exchange(
        self, request: Request, options: RequestOptions, session: Session, deadline: asyncio.Timeout
    ) -> Response:
        url = request.target.url
        connection, head = await self._transport.send(request)
        try:
            headers, repeated = split_headers(head.headers)
            if "set-cookie" in headers:
                session.keep_cookies(url, head.headers)
            if site(url) not in self._answered:
                told = http_date(headers.get("date", ""))  # the last, as a proxy may add its own
                self._answered[site(url)] = time.time() - told.timestamp() if told else None
            cap = options.most_bytes or self._cap(headers.get("content-type", "").lower())
            body, capped = await _body(connection, head.status, headers, cap, session, deadline)
            return Response(url, head.status, headers, body, capped=capped, repeated=repeated)
        finally:
            self._transport.release(request.target.origin, connection)

    def _cap(self, content_type: str) -> int:
        cap = self.settings.max_megabytes * 2**20
        may_be_pdf = "pdf" in content_type or "octet-stream" in content_type
        return cap if may_be_pdf else min(cap, PAGE_BYTES)


async def _body(
    connection: Connection,
    status: int,
    headers: Mapping[str, str],
    cap: int,
    session: Session,
    deadline: asyncio.Timeout,
) -> tuple[bytes, bool]:
    """With whether it reached the cap. Of an error or a redirect, only a glimpse is read."""
    make_room = partial(session.make_room, deadline)
    if status < 300:
        return await read_body(connection.read, headers, cap, make_room)
    body = b""
    if status not in REDIRECTS or "content-length" in headers:
        with contextlib.suppress(Undecodable, *BROKEN):  # the status is the answer, whatever becomes of the body
            body, _ = await read_body(connection.read, headers, GLIMPSE_BYTES, make_room)
    elif "transfer-encoding" in headers:
        with contextlib.suppress(TimeoutError, *BROKEN):
            async with asyncio.timeout(min(REDIRECT_PATIENCE, seconds_left(deadline) / 2)):
                await read_body(connection.read, {}, GLIMPSE_BYTES, make_room)
    return body, False
