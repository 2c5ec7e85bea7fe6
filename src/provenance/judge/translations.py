"""Whether a page in another language is the page that we read before. A new owner's page may claim to be."""

from provenance.judge.drift import surviving
from provenance.judge.visit import SAME_TEXT, Visit
from provenance.model.history import Reading
from provenance.model.questions import Probe
from provenance.text.urls import is_web, same_page, same_site
from provenance.text.words import checksum


def is_translation_of(last: Reading, visit: Visit) -> bool:
    """Where the page names another address for the old language, what is there decides. Else a declaration does."""
    page, url = visit.page, visit.fetched.url
    if last.page.language in ("", page.language) or not same_site(last.final_url, url):
        return False
    alternates = (each.partition(" ") for each in page.alternates)
    original = next((address for language, _, address in alternates if language == last.page.language), url)
    if original != url and is_web(original) and same_site(original, url):
        there = visit.evidence[Probe(original)]
        if there.status in (404, 410):
            return False
        # It may be closed to us, or be served in the new language too.
        if there.status == 200 and there.page and there.page.prose_words and there.page.language != page.language:
            return surviving(last.page, there.page) >= SAME_TEXT
    in_common = set(page.alternates).intersection(last.page.alternates)
    if same_page(url, last.final_url):
        # Any page can say that its own address has other languages, so the earlier page must have said so too.
        both_vary = checksum(url) in page.translations and checksum(last.final_url) in last.page.translations
        return both_vary or any(not same_page(each.partition(" ")[2], url) for each in in_common)
    names_it_as_canonical = not same_page(url, page.canonical) and any(
        same_page(page.canonical, address) for address in (last.final_url, visit.start)
    )
    return (
        names_it_as_canonical
        or checksum(last.final_url) in page.translations
        or checksum(url) in last.page.translations
        or bool(in_common)
    )
