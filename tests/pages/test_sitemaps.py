import gzip

import pytest

from provenance.pages.sitemaps import MAX_ADDRESSES, most_alike, read_sitemap

OTHERS = [f"http://a.test/docs/{a}-{b}" for a in ("install", "search", "proof") for b in ("notes", "guide", "tips")]


@pytest.mark.parametrize(
    "body",
    [
        b"\n <urlset><url><loc> http://a.test/?a=1&amp;b=2 </loc><image:loc>http://a.test/i.png</image:loc></url><url><lo",
        b"<urlset><loc><![CDATA[http://a.test/?a=1&b=2]]></loc></urlset>",
        b"http://a.test/?a=1&b=2\r\n",
    ],
)
def test_sitemaps_as_sites_serve_them(body):
    assert read_sitemap(body) == read_sitemap(gzip.compress(body)) == (False, ["http://a.test/?a=1&b=2"])


def test_a_sitemap_is_cut_at_its_limit():
    assert len(read_sitemap(b"<loc>http://a.test/</loc>" * (MAX_ADDRESSES + 1))[1]) == MAX_ADDRESSES


@pytest.mark.parametrize(
    ("lost", "title", "found"),
    [
        ("/2023/03/proof-repair.html", "", "/research/proof-repair/"),
        ("/index.php?p=812", "Notes on proof search", "/notes-on-proof-search"),
        ("/wiki/ProofRepairs", "", "/docs/proof_repair"),
        ("/docs/quickstart", "", "/learn/quick-start"),
    ],
)
def test_the_likeliest_address_comes_first(lost, title, found):
    assert most_alike([*OTHERS, f"http://a.test{found}"], f"http://a.test{lost}", [title])[0] == f"http://a.test{found}"
