"""Save Page Now."""

import os
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import quote

from provenance.model.registries import Capture, Unavailable
from provenance.net.client import Client
from provenance.net.hosts import Host
from provenance.registries.json_api import AS_JSON, read_json, text
from provenance.registries.wayback.captures import AGENCY, capture_at, from_stamp

NEEDS_KEYS = "it needs an archive.org account's keys in WAYBACK_KEYS, as access:secret"
TURNS_A_SAVE = 4  # it allows six captures a minute
MOST_POLLS = 48  # two minutes at the usual pace, which is as long as a capture may take


async def save_page(client: Client, host: Host, base: str, url: str) -> Capture | Unavailable:
    keys = os.environ.get("WAYBACK_KEYS", "").strip()
    if not keys:
        return Unavailable(AGENCY, NEEDS_KEYS)
    options = replace(AS_JSON, authorization=f"LOW {keys}", host=host)
    response = await client.get(f"{base}/save", replace(options, form={"url": url}, retry=False))
    host.pause(host.pace.interval * TURNS_A_SAVE)
    if response.status == 401:
        return Unavailable(AGENCY, f"{NEEDS_KEYS}, and refused those given")
    job = read_json(AGENCY, response, dict)
    if isinstance(job, Unavailable):
        return job
    job_id = job.get("job_id")
    if job_id is None and "job_id" in job and job.get("status") != "error":  # it has just captured this address
        return capture_at(base, datetime.now(UTC).replace(microsecond=0), url)
    for _ in range(MOST_POLLS if job_id else 0):
        if job.get("status") in ("success", "error"):
            break
        job = read_json(AGENCY, await client.get(f"{base}/save/status/{quote(text(job_id))}", options), dict)
        if isinstance(job, Unavailable):
            return job
    captured = from_stamp(text(job.get("timestamp"))) if job.get("status") == "success" else None
    if captured:
        return capture_at(base, captured, url)
    # Failures come in the body of a 200.
    return Unavailable(AGENCY, text(job.get("status_ext") or job.get("message") or "the capture took too long"))
