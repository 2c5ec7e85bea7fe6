import json

import pytest
from support import as_json, codes, event, page, source, status

from provenance.model.registries import Record
from provenance.model.web import Response
from provenance.registries.huggingface import HuggingFace, read_repository

NOT_PUBLIC = as_json({"error": "Invalid username or password."}, 401)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("lab/wren", "lab/wren"),
        ("datasets/lab/wren/tree/main", "datasets/lab/wren"),
        ("spaces/lab/wren/", "spaces/lab/wren"),
        ("blog/wren", None),
        ("datasets/squad", None),
        ("papers/2403.00001", None),
    ],
)
def test_addresses(path, name):
    ref = HuggingFace.identify(f"https://huggingface.co/{path}", None)
    assert (ref and ref.id) == name


@pytest.mark.parametrize(
    ("web", "api", "reason", "found"),
    [
        (status(429), as_json({"id": "lab/wren"}), "vouched", set()),
        (page(), as_json({"id": "org/wren"}), "read", {"moved"}),
        (page(), as_json({"id": "lab/wren", "disabled": True}), "blocked", set()),
        (status(403), status(403, X_Error_Message="Access to this resource is disabled."), "blocked", set()),
        (status(401), NOT_PUBLIC, "not_found", set()),
        (status(429), NOT_PUBLIC, "rate_limited", set()),
    ],
)
def test_verdicts(project, site, web, api, reason, found):
    site.serve("huggingface.co/api/datasets/lab/wren", api)
    project.cite("http://huggingface.co/datasets/lab/wren", web, type="dataset")
    result = project.result()
    assert (result.reason, codes(result)) == (reason, found)


def test_gated_files_are_owned_up_to(project, site):
    site.serve("huggingface.co/api/models/lab/wren", as_json({"id": "lab/wren", "gated": "manual"}))
    project.cite("http://huggingface.co/lab/wren", page())
    assert any("gated" in gap for gap in project.result().gaps)


def test_a_recorded_response(recorded):
    data = recorded("huggingface/model_expand")
    assert isinstance(read_repository(data["id"], Response("", 200, body=json.dumps(data).encode())), Record)


def test_the_api_vouches_once_the_pages_are_used_up(project, site):
    def answer(handler):
        name = handler.path.partition("/api/models/")[2]
        return as_json({"id": name}) if name else status(429, RateLimit='"pages";r=0;t=200')

    site.serve("huggingface.co", answer)
    project.add(event(*(source(f"http://huggingface.co/lab/m{n}") for n in range(12))))
    assert {result.reason for result in project.check().citations} == {"vouched"}
    assert sum("/api/" not in request.path for request in site.asked("huggingface.co")) <= 3
