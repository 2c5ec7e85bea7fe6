"""What an element's tag, role and class names say about it. They are often wrong, so this is only a suspicion."""

import re
from functools import lru_cache

BOILERPLATE_TAGS = frozenset({"nav", "aside", "footer", "dialog", "menu"})
_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "dialog", "search", "menu"})
_NAMES = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|side-?bar|aside|rail|footer|masthead|widget-area"
    r"|ads?|advert\w*|sponsor\w*|promo(?:s|tions?)?|related\w*|recommend\w*|popular|trending|most-?(?:read|viewed)"
    r"|more-(?:stories|articles|posts|news|from)|read-?(?:more|next)|recirc\w*|outbrain|taboola|ticker"
    r"|comments?|respond|disqus|share|sharing|social|newsletter|subscri\w+|signup|cookies?|consent|gdpr|modal|popup"
    r"|metrics|altmetric|cited-?by|citedby|byline|pagination|toolbar|sr-only|visually-?hidden|testimonials?)(?![a-z])"
)
# Names that describe the page's layout or its topic, and not the element.
_NOT_ABOUT_IT = re.compile(r"(?<!\S)(?:has|with|no|tag|category|is)-\S+|related[-_]?works?")
# What a build tool made up: a part with a digit before a letter, as in css-1ad5f0, or all that follows its prefix.
_GENERATED = re.compile(
    r"(?<!\S)(?:css|sc|jsx|svelte|astro|emotion)-\S+|(?<![a-z0-9])[a-z0-9]*\d[a-z][a-z0-9]*"
    r"|(?<![a-z])[a-z]+\d\d+\w*",
    re.I,
)
_NAMED_FOR_THEIR_SUBJECT = frozenset({"section", "h1", "h2", "h3", "h4", "h5", "h6"})


def is_suspect(tag: str, attributes: dict[str, str | None]) -> bool:
    """Whether it is labelled as something other than the page's content."""
    if tag in BOILERPLATE_TAGS or not attributes:
        return tag in BOILERPLATE_TAGS
    if attributes.get("role") in _ROLES or "hidden" in attributes or attributes.get("aria-hidden") == "true":
        return True
    if "display:none" in (attributes.get("style") or "").replace(" ", ""):
        return True
    # In documentation, the id of a section about cookies is "cookies".
    name = "" if tag in _NAMED_FOR_THEIR_SUBJECT else attributes.get("id") or ""
    return _names_boilerplate(f"{attributes.get('class') or ''} {name}"[:500])


@lru_cache(maxsize=8192)
def _names_boilerplate(names: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", _GENERATED.sub("", names)).lower().replace("_", "-")
    return _NAMES.search(_NOT_ABOUT_IT.sub("", words)) is not None
