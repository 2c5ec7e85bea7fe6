"""Requests that always end in a value: redirects, cookies, retries and the deadline."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import httpcore
import httpx
import tenacity

from provenance.config.keys import Network
from provenance.model.codes import Reason
from provenance.model.web import Hop, Response, Traffic
from provenance.net.addresses import redirect_target, requestable
from provenance.net.bodies import PAGE_BYTES, Allowance, Undecodable
from provenance.net.guard import Unreachable
from provenance.net.hosts import LONGEST_PAUSE, Host, Pace, http_date, is_transient, retry_after
from provenance.net.replies import BROKEN, REDIRECTS, read_reply
from provenance.net.transport import Transport
from provenance.text.urls import makes_capture, site
from provenance.version import USER_AGENT

MAX_HOPS = 20
BYTES_IN_FLIGHT = 64 * 2**20  # of large bodies; each is copied about three times on its way to the parser
ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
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


class Session:
    """The cookies and redirects of one visit. Pass it again to go on from a page that forwards to another.

    Until it is closed or used again, its latest body counts among the bytes in flight.
    """

    def __init__(self, allowance: Allowance) -> None:
        self.cookies = httpx.Cookies()  # one jar for the whole run would be searched at every request
        self.hops: list[Hop] = []
        self._allowance = allowance
        self._held = 0

    async def make_room(self, deadline: asyncio.Timeout, size: int) -> None:
        """The wait is not the site's doing, so its deadline stands still meanwhile."""
        clock = asyncio.get_running_loop().time
        seconds_left = (deadline.when() or 0) - clock()
        deadline.reschedule(None)
        self._held = await self._allowance.take(size)
        deadline.reschedule(clock() + seconds_left)

    def close(self) -> None:
        self._allowance.give_back(self._held)
        self._held = 0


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
        await self._transport.aclose()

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
        asked: Counter[tuple[str, str]] = Counter()
        while first and target:
            url = str(target)
            if makes_capture(url) and not options.form:
                return Response(url, hops=tuple(hops), failure=Reason.MAKES_CAPTURE, detail="it was not requested")
            same_origin = (target.scheme, target.netloc) == (first.scheme, first.netloc)
            request = self._request(target, options, session, authorized=same_origin)
            # Coming back to an address is a loop only when no new cookie has been set.
            key = url, request.headers.get("cookie", "")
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

    def _request(
        self, target: httpx.URL, options: RequestOptions, session: Session, *, authorized: bool
    ) -> httpx.Request:
        headers = [
            (b"Host", target.netloc),
            (b"User-Agent", self._user_agent.encode()),
            (b"Accept", options.accept.encode()),
            (b"Accept-Language", b"en, *;q=0.5"),  # always the same, so that a page is compared with itself
            (b"Accept-Encoding", b"gzip, deflate"),
        ]
        url = str(target)
        if etag := options.etags.get(url):
            headers.append((b"If-None-Match", etag.encode("latin-1")))
        if options.authorization and authorized:
            headers.append((options.authorization_header.encode(), options.authorization.encode()))
        method = "POST" if options.form or options.json else "GET"
        request = httpx.Request(method, target, headers=headers, data=options.form, json=options.json)
        request.extensions["address"] = url
        request.headers.encoding = "latin-1"
        if session.cookies:
            session.cookies.set_cookie_header(request)
        return request

    async def _send(self, request: httpx.Request, options: RequestOptions, session: Session) -> Response:
        """One request, tried again while its failure may pass."""
        host = options.host or self.host(_address(request))
        attempt = partial(self._attempt, host, request, options, session)
        response = await attempt()
        if options.retry:
            host.note_first_response(response)
            if is_transient(response):  # tenacity round every request would add a fifth to its cost
                response = await self._retried(response, attempt, host)
            host.note_final_response(response)
        return response

    async def _retried(self, first: Response, attempt: Callable[[], Awaitable[Response]], host: Host) -> Response:
        responses: list[Response] = []

        async def is_worth_another() -> bool:
            responses.append(last := await attempt() if responses else first)
            if first.failure in _STALLED and len(responses) > 1:
                return False  # each stall costs a whole deadline
            return is_transient(last) and host.worth_retrying and (retry_after(last) or 0) <= LONGEST_PAUSE

        await tenacity.AsyncRetrying(
            retry=tenacity.retry_if_result(bool),
            stop=tenacity.stop_after_attempt(self.settings.retries + 1),
            wait=tenacity.wait_exponential(self.settings.retry_wait, max=LONGEST_PAUSE),
            retry_error_callback=lambda _: None,
        )(is_worth_another)
        last = responses.pop()  # tenacity's state is a cycle, which would keep its body until the next collection
        return first if last.failure is Reason.NOT_ASKED else last

    async def _attempt(self, host: Host, request: httpx.Request, options: RequestOptions, session: Session) -> Response:
        url = _address(request)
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
        if response.failure is Reason.UNREADABLE and request.headers["Accept-Encoding"] != "identity":
            request.headers["Accept-Encoding"] = "identity"
            return await self._attempt(host, request, options, session)
        return response

    async def _within_deadline(
        self, host: Host, request: httpx.Request, options: RequestOptions, session: Session
    ) -> Response:
        url, seconds = _address(request), options.timeout or self.settings.timeout
        try:
            async with asyncio.timeout(seconds) as deadline:
                return await self._exchange(request, options, session, deadline)
        except Undecodable:
            return Response(url, failure=Reason.UNREADABLE, detail="the body is not encoded as declared")
        except TimeoutError:
            if request.url.raw_host.decode() not in self._transport.connected:
                return Response(url, failure=Reason.NO_ROUTE, detail=f"no connection in {seconds:g} s")
            return Response(url, failure=Reason.TIMEOUT, detail=f"no complete answer in {seconds:g} s")
        except Unreachable as error:
            if error.reason not in (Reason.REFUSED, Reason.CERTIFICATE):
                host.refund()
            return Response(url, failure=error.reason, detail=error.detail)
        except httpcore.ProxyError as error:
            # A proxy answers 502, 503 or 504 for a site that it cannot reach, and otherwise speaks for itself.
            reason = Reason.REFUSED if str(error).startswith(("502", "503", "504")) else Reason.NO_ROUTE
            return Response(url, failure=reason, detail=f"the proxy: {error}")
        except httpcore.LocalProtocolError:  # its own text would quote the header, which may be a token
            return Response(url, failure=Reason.BROKEN_REPLY, detail="a header of the request is malformed")
        except BROKEN as error:
            return Response(url, failure=Reason.BROKEN_REPLY, detail=str(error)[:200] or "the connection was dropped")

    async def _exchange(
        self, request: httpx.Request, options: RequestOptions, session: Session, deadline: asyncio.Timeout
    ) -> Response:
        url = _address(request)
        # httpx's client would add only its own redirects and cookies, and it raises on an odd Location.
        received = await self._transport.handle_async_request(request)
        try:
            cap = options.most_bytes or self._cap(received.headers.get("content-type", "").lower())
            if "set-cookie" in received.headers:
                session.cookies.extract_cookies(received)
            if site(url) not in self._answered:
                told = http_date("".join(received.headers.get_list("date")[-1:]))  # a proxy may add its own
                self._answered[site(url)] = time.time() - told.timestamp() if told else None
            return await read_reply(url, received, cap, partial(session.make_room, deadline), deadline)
        finally:
            await received.aclose()

    def _cap(self, content_type: str) -> int:
        cap = self.settings.max_megabytes * 2**20
        may_be_pdf = "pdf" in content_type or "octet-stream" in content_type
        return cap if may_be_pdf else min(cap, PAGE_BYTES)


def _address(request: httpx.Request) -> str:
    """httpx would spell its URL out anew each time."""
    return str(request.extensions["address"])
