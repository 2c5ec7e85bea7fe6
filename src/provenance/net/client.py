"""Requests that always end in a value: redirects, cookies, retries and the deadline."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import httpcore
import httpx
import tenacity

from provenance.errors import USER_AGENT
from provenance.model.codes import Reason
from provenance.model.web import Hop, Response
from provenance.net.addresses import redirect_target, requestable
from provenance.net.bodies import GLIMPSE_BYTES, PAGE_BYTES, Undecodable, read_body
from provenance.net.guard import Unreachable
from provenance.net.hosts import LONGEST_PAUSE, Host, is_transient, retry_after
from provenance.net.transport import Transport
from provenance.settings import Network
from provenance.urls import site

MAX_HOPS = 20
ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_REDIRECTS = (301, 302, 303, 307, 308)
_BROKEN = (httpcore.NetworkError, httpcore.ProtocolError, OSError)


@dataclass
class RequestOptions:
    """One chain of requests. Pass it again to go on with the same cookies."""

    accept: str = ACCEPT
    etags: Mapping[str, str] = field(default_factory=dict)
    authorization: str = ""  # sent only to the origin first asked
    form: Mapping[str, str] | None = None
    retry: bool = True  # failures are retried, and count against the site
    hops: list[Hop] = field(default_factory=list)
    setting_cookies: list[httpx.Response] = field(default_factory=list)


class Client:
    def __init__(self, settings: Network) -> None:
        self.settings = settings
        self.answered = False
        self._transport = Transport(settings)
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._hosts: dict[str, Host] = {}
        self._user_agent = f"{USER_AGENT[:-1]}; mailto:{settings.contact})" if settings.contact else USER_AGENT

    async def aclose(self) -> None:
        await self._transport.aclose()

    def limits(self, url: str) -> tuple[float, int]:
        return self.settings.limits(site(url))

    def host(self, url: str) -> Host:
        if (name := site(url)) not in self._hosts:
            self._hosts[name] = Host(*self.limits(url), self._slots)
        return self._hosts[name]

    async def get(self, url: str, options: RequestOptions | None = None) -> Response:
        options = options or RequestOptions()
        first = target = requestable(url)
        asked: Counter[tuple[str, str]] = Counter()
        while first and target:
            same_origin = target is first or (target.scheme, target.netloc) == (first.scheme, first.netloc)
            url = str(target)
            request = self._request(target, url, options, authorized=same_origin)
            # Coming back to an address is a loop only when no new cookie has been set.
            asked[key := (url, request.headers.get("cookie", "") if options.setting_cookies else "")] += 1
            if asked[key] > 2 or len(options.hops) >= MAX_HOPS:
                return Response(url, hops=tuple(options.hops), failure=Reason.REDIRECT_LOOP, detail="endless redirects")
            response = await self._persist(request, url, options)
            if response.status not in _REDIRECTS or "location" not in response.headers or options.form:
                return replace(response, hops=tuple(options.hops)) if options.hops else response
            options.hops.append(Hop(url, response.status))
            target = requestable(url := redirect_target(url, response.headers["location"]))
        failure = Reason.BAD_REDIRECT if options.hops else Reason.INVALID_URL
        return Response(url, hops=tuple(options.hops), failure=failure, detail=f"cannot request {url[:200]}")

    def _request(self, target: httpx.URL, url: str, options: RequestOptions, *, authorized: bool) -> httpx.Request:
        headers = [
            (b"Host", target.netloc),
            (b"User-Agent", self._user_agent.encode()),
            (b"Accept", options.accept.encode()),
            (b"Accept-Encoding", b"gzip, deflate"),
        ]
        if etag := options.etags.get(url):
            headers.append((b"If-None-Match", etag.encode("latin-1")))
        if options.authorization and authorized:
            headers.append((b"Authorization", options.authorization.encode()))
        request = httpx.Request("POST" if options.form else "GET", target, headers=headers, data=options.form)
        if options.setting_cookies:
            jar = httpx.Cookies()
            # Cookies that the jar cannot take are dropped, as a browser would drop them.
            with contextlib.suppress(ValueError):
                for response in options.setting_cookies:
                    jar.extract_cookies(response)
                jar.set_cookie_header(request)
        return request

    async def _persist(self, request: httpx.Request, url: str, options: RequestOptions) -> Response:
        host = self.host(url)
        response = await self._attempt(host, request, url, options)
        if not options.retry:
            return response
        host.note(response)
        if is_transient(response):
            response = await self._retry(response, host, request, options)
        host.note_outcome(response)
        return response

    async def _retry(self, failed: Response, host: Host, request: httpx.Request, options: RequestOptions) -> Response:
        """Entered only after a failure, since setting tenacity up costs more than a good request."""
        earlier = [failed]

        async def attempt() -> Response:
            return earlier.pop() if earlier else await self._attempt(host, request, failed.url, options)

        def worth_another(response: Response) -> bool:
            return is_transient(response) and host.worth_retrying and (retry_after(response) or 0) <= LONGEST_PAUSE

        # A stall has already cost a whole deadline.
        stalled = failed.failure in (Reason.TIMEOUT, Reason.NO_ROUTE)
        retries = min(self.settings.retries, 1) if stalled else self.settings.retries
        response: Response = await tenacity.AsyncRetrying(
            retry=tenacity.retry_if_result(worth_another),
            stop=tenacity.stop_after_attempt(retries + 1),
            wait=tenacity.wait_exponential(self.settings.retry_wait, max=LONGEST_PAUSE),
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )(attempt)
        return failed if response.failure is Reason.NOT_ASKED else response

    async def _attempt(self, host: Host, request: httpx.Request, url: str, options: RequestOptions) -> Response:
        if unasked := host.unasked(url):
            return unasked
        async with host:
            if unasked := host.unasked(url):  # given up while this one waited
                host.refund()
                return unasked
            try:
                async with asyncio.timeout(self.settings.timeout):
                    response = await self._exchange(request, url, options)
            except Undecodable:
                response = Response(url, failure=Reason.UNREADABLE, detail="the body is not encoded as declared")
            except TimeoutError:
                if request.url.raw_host not in self._transport.connected:
                    return Response(
                        url, failure=Reason.NO_ROUTE, detail=f"no connection in {self.settings.timeout:g} s"
                    )
                return Response(
                    url, failure=Reason.TIMEOUT, detail=f"no complete answer in {self.settings.timeout:g} s"
                )
            except Unreachable as error:
                if error.reason not in (Reason.REFUSED, Reason.CERTIFICATE):
                    host.refund()
                return Response(url, failure=error.reason, detail=error.detail)
            except httpcore.ProxyError as error:
                return Response(url, failure=Reason.NO_ROUTE, detail=f"the proxy: {error}")
            except _BROKEN as error:
                return Response(
                    url, failure=Reason.BROKEN_REPLY, detail=str(error)[:200] or "the connection was dropped"
                )
            if 0 < (pause := retry_after(response) or 0) <= LONGEST_PAUSE:
                host.pause(pause)
        if response.failure and request.headers["Accept-Encoding"] != "identity":
            request.headers["Accept-Encoding"] = "identity"
            return await self._attempt(host, request, url, options)
        return response

    async def _exchange(self, request: httpx.Request, url: str, options: RequestOptions) -> Response:
        response = await self._transport.handle_async_request(request)
        try:
            self.answered = True
            status = response.status_code
            headers = {name.decode().lower(): value.decode("latin-1") for name, value in response.headers.raw}
            if "set-cookie" in headers:
                options.setting_cookies.append(response)
            coding = headers.get("content-encoding", "")
            if status in _REDIRECTS and "content-length" not in headers:
                return Response(url, status, headers)  # not worth waiting for a body that may never end
            if status >= 300:
                body = b""
                # The status is the answer, whatever becomes of the body.
                with contextlib.suppress(Undecodable, *_BROKEN):
                    body, _ = await read_body(response, coding, GLIMPSE_BYTES)
                return Response(url, status, headers, body)
            body, capped = await read_body(response, coding, self._cap(headers.get("content-type", "").lower()))
            return Response(url, status, headers, body, capped=capped)
        finally:
            await response.aclose()

    def _cap(self, content_type: str) -> int:
        cap = self.settings.max_megabytes * 2**20
        readable_at_any_size = "pdf" in content_type or "octet-stream" in content_type
        return cap if readable_at_any_size else min(cap, PAGE_BYTES)
