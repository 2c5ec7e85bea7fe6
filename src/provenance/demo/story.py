"""A made-up chronicle, and what becomes of its sources over ten weeks."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from html import escape
from typing import Any

WEEKS = 10
Served = tuple[int, dict[str, str], str]  # status, headers and body
NOT_FOUND: Served = (404, {}, "<h1>Not Found</h1>")
ACCESSED_DAYS_BEFORE = 45  # the first week
_PAPER_DAY = "2024-03-04"
_CLAIMS = {
    "kestrel": "It proves 65.7% of 6,336 theorems.",
    "tern": "Tern has found bounds that are optimal in every dimension.",
    "avocet": "Avocet solved 9 of 353 open problems.",
    "dunlin": "Dunlin found 120 lemmas in about 8,500 hours.",
}
# What an editor has pinned: the first outlasts an edit to its page, and the second does not.
QUOTES = {
    "http://avocet.example/post": "solved nine open problems in number theory",
    "http://kestrel.example/blog/results": "checked by two independent teams",
}
BIBLIOGRAPHY = """\
@article{lapwing2024,
  title   = {Lapwing Proves Theorems in Plane Geometry},
  author  = {Mistaken, Max and Miscopied, Mia},
  year    = 2024
}

@article{snipe2024,
  title   = {Snipe Finds Counterexamples Overnight},
  author  = {Example, Ada},
  year    = 2024
}
"""
_TERN = "We believe that the bounds which Tern has found {} in every dimension."


@dataclass
class Web:
    """The web in one week. Pages are keyed by host and path, and a host alone answers for all of its paths."""

    pages: dict[str, Served] = field(default_factory=dict)
    papers: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    works: dict[str, dict[str, Any]] = field(default_factory=dict)
    repositories: dict[str, dict[str, Any]] = field(default_factory=dict)
    heritage: dict[str, list[date]] = field(default_factory=dict)  # the days on which a repository was copied
    captures: dict[str, dict[str, Served]] = field(default_factory=dict)  # by address and time


def article(title: str, *own: str) -> Served:
    paragraphs = [
        *own,
        f"This page introduces {title} and explains how its results were obtained and checked.",
        f"Every proof in {title} was replayed by the kernel on a second machine before it was published.",
    ]
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return 200, {}, f"<title>{escape(title)}</title><main><h1>{escape(title)}</h1>{body}</main>"


def web(week: int, today: date) -> Web:
    """`week` counts from 1, and `today` is its day."""
    made = Web()
    _sites(made.pages, week)
    _papers(made, week, today)
    made.repositories["made-up-lab/kestrel"] = {"archived": week >= 6}
    if week < 9:
        made.repositories["made-up-lab/tern-proofs"] = {}
    made.heritage["https://github.com/made-up-lab/tern-proofs"] = [date.fromisoformat(_PAPER_DAY)]
    made.repositories["made-up-lab/avocet"] = {}
    made.repositories["made-up-lab/dunlin"] = {"files": ["README.md", "LICENSE"]}
    for name in made.repositories:
        made.pages[f"github.com/{name}"] = article(name)
    cited = f"{today - timedelta(weeks=week - 1, days=ACCESSED_DAYS_BEFORE):%Y%m%d}120000"
    made.captures["http://heron-lab.example/news/heron"] = {cited: article("Introducing Heron")}
    # This one changed between the day it was cited and the first check.
    made.captures["http://tern.example/announcement"] = {cited: article("Tern's bounds", _TERN.format("are optimal"))}
    walled = made.captures["http://walled-news.example/heron"] = {cited: article("A machine that proves")}
    if week >= 9:
        walled |= {f"{today - timedelta(days):%Y%m%d}120000": NOT_FOUND for days in (2, 9)}
    made.captures["http://kestrel.example/blog/results"] = {cited: _kestrel_results(1)}
    made.pages["tern.example/announcement"] = article("Tern's bounds", _TERN.format("are not optimal"))
    return made


def _sites(pages: dict[str, Served], week: int) -> None:
    for number in range(1, 13):
        pages[f"workshop.example/talks/{number}"] = article(f"Workshop talk {number}")
    pages["heron-lab.example/news/heron"] = article("Introducing Heron") if week < 10 else NOT_FOUND
    if week >= 10:
        moved = "heron-lab.example/research/introducing-heron"
        pages[moved] = article("Introducing Heron")
        pages["heron-lab.example/sitemap.xml"] = 200, {}, f"<urlset><url><loc>http://{moved}</loc></url></urlset>"
    later = ["A talk on these results will be given at the spring workshop."] if week >= 9 else []
    solved = "Avocet has solved nine open problems in number theory."
    pages["avocet.example/post"] = article("Avocet's nine proofs", solved, *later)
    status, headers, guide = article("A guide to premises")
    section = f'<h2 id="{"method" if week < 10 else "how-it-works"}">How it works</h2><p>'
    pages["premises.example/guide"] = status, headers, guide.replace("<p>", section, 1)
    pages["walled-news.example"] = (403, {"cf-mitigated": "challenge"}, "<title>Just a moment...</title>")
    forum: Served = (200, {}, '<title>Sign in</title><form><input type="password"></form>')
    pages["dunlin.example/news"] = article("Dunlin's lemmas", "Dunlin has found 12 lemmas in 8.5K hours of search.")
    pages["forum.example/t/41"] = article("Notes from the panel") if week < 8 else forum
    pages["kestrel.example/blog/results"] = _kestrel_results(week)
    rows = "".join(f"<tr><td>System {n}<td>{40 + 3 * n}.{n}%<td>{n * 64}" for n in range(week, 0, -1))
    status, headers, board = article("The Plover leaderboard")
    pages["plover.example/leaderboard"] = status, headers, board.replace("</main>", f"<table>{rows}</table></main>")
    pages["plover.example/contest"] = (
        article("The Plover contest")
        if week < 8
        else article("Best casino bonuses", "Claim your welcome bonus today at the most trusted casino on the web.")
    )
    pages["old-institute.example/report"] = article("Annual report")
    if week >= 7:
        pages["old-institute.example/report"] = (301, {"Location": "http://institute.example/reports/annual"}, "")
        pages["institute.example/reports/annual"] = article("Annual report")
    pages["flaky.example/slides"] = NOT_FOUND if 7 <= week <= 9 else article("Slides of the keynote")
    parked: Served = (200, {}, "<title>proof-weekly.example is for sale</title><p>Buy this domain.</p>")
    pages["proof-weekly.example"] = article("Proof Weekly, issue 12") if week < 5 else parked


def _kestrel_results(week: int) -> Served:
    share, checked = ("65.7%", "checked") if week < 9 else ("61.2%", "partly checked")
    return article(
        "Kestrel results",
        f"Kestrel proves {share} of the 6,336 theorems in the benchmark without human help.",
        f"The proofs were {checked} by two independent teams.",
        f"{week * 311:,} views",
    )


def _papers(made: Web, week: int, today: date) -> None:
    def version(title: str, since_week: int = 0, **more: Any) -> list[dict[str, Any]]:
        day = str(today - timedelta(weeks=week - since_week, days=1)) if since_week else _PAPER_DAY
        return [{"title": title, "day": day, **more}] if week >= since_week else []

    def work(title: str, notice: str = "", since_week: int = 0) -> dict[str, Any]:
        day = today - timedelta(weeks=week - since_week, days=1)
        update = {"type": notice, "updated": {"date-parts": [[day.year, day.month, day.day]]}}
        updates = [update] if notice and week >= since_week else []
        return {"title": [title], "issued": {"date-parts": [[2024, 3]]}, "updated-by": updates}

    made.papers = {
        "9901.00001": version("A Language Agent for Proofs") + version("Heron: Learning Proofs in Context"),
        "9901.00002": version("Kestrel: Whole Proofs at Once", doi="10.5555/kestrel"),
        "9901.00003": version("Tern Finds New Bounds", abstract=_TERN.format("are optimal"))
        + version("Tern Finds New Bounds", 9, abstract=_TERN.format("are nearly optimal"), comment="Lemma 3 is weaker"),
        "9901.00004": version("A Short Proof of the Egret Conjecture")
        + version("A Short Proof of the Egret Conjecture", 10, withdrawn=True),
        "9901.00005": version("Plover-V2: A Benchmark of Contest Problems"),
        "9901.00006": version("Premises at Scale"),
        "9901.00007": version(
            "Avocet Solves Open Problems",
            abstract="Avocet solves nine of 353 open problems. Our code is available at github.com/made-up-lab/avocet.",
        ),
    }
    made.works = {
        "10.5555/ibis": work("Ibis Discovers Faster Sorting", "retraction", 6),
        "10.5555/stork": work("Stork and the Geometry Olympiad", "expression_of_concern", 8),
        "10.5555/crane": work("Crane: Verified Numerics", "correction", 9),
        "10.5555/lapwing": work("Lapwing Proves Theorems in Plane Geometry")
        | {"author": [{"given": "Ada", "family": "Example"}, {"given": "Sam", "family": "Sample"}]},
    }
    for doi, registered in made.works.items():
        made.pages[f"doi.org/{doi}"] = (302, {"Location": f"http://journal.example/{doi[8:]}"}, "")
        made.pages[f"journal.example/{doi[8:]}"] = article(registered["title"][0])


def events(accessed: date) -> list[dict[str, Any]]:
    def source(url: str, title: str, *, primary: bool = True, published: str = _PAPER_DAY) -> dict[str, Any]:
        kind = "paper" if url.startswith(("arxiv.org", "doi.org")) else "official_announcement"
        fields = {"id": url.replace("/", "-"), "type": kind, "title": title, "url": f"http://{url}"}
        return {**fields, "primary": primary, "published_date": published, "accessed_at": str(accessed)}

    def event(name: str, english: str, chinese: str, *sources: dict[str, Any], code: str = "") -> dict[str, Any]:
        status = "under_verification" if name == "godwit" else "paper_released"
        standing = {"status": status, "evidence_level": "E3" if code else "E2"}
        first = {"date": _PAPER_DAY, **standing, "note": {"en": "Recorded.", "zh-CN": "已收录。"}}
        artifact = {"id": "code", "kind": "code", "title": "The authors' code", "url": f"http://github.com/{code}"}
        return {
            "id": f"evt-2024-{name}",
            "title": {"en": english, "zh-CN": chinese},
            "dates": {"event": _PAPER_DAY, "last_updated": str(accessed)},
            "claim": {"en": _CLAIMS.get(name, f"{english}.")},
            "verification": {**standing, "history": [first]},
            "sources": list(sources),
            "artifacts": [artifact] if code else [],
            "editorial": {"last_reviewed": str(accessed)},
        }

    talks = (source(f"workshop.example/talks/{n}", f"Workshop talk {n}", primary=False) for n in range(1, 13))
    return [
        event(
            "heron",
            "Heron learns proofs in context",
            "Heron 在上下文中学习证明",
            source("arxiv.org/abs/9901.00001", "A Language Agent for Proofs"),
            source("heron-lab.example/news/heron", "Introducing Heron"),
            source("walled-news.example/heron", "A machine that proves", primary=False),
        ),
        event(
            "kestrel",
            "Kestrel writes whole proofs",
            "Kestrel 一次写出完整证明",
            source("arxiv.org/abs/9901.00002", "Kestrel: Whole Proofs at Once"),
            source("kestrel.example/blog/results", "Kestrel results"),
            code="made-up-lab/kestrel",
        ),
        event(
            "tern",
            "Tern finds new bounds",
            "Tern 发现新的界",
            source("arxiv.org/abs/9901.00003", "Tern Finds New Bounds"),
            source("tern.example/announcement", "Tern's bounds", primary=False),
            code="made-up-lab/tern-proofs",
        ),
        event(
            "egret",
            "A model proves the Egret conjecture",
            "模型证明 Egret 猜想",
            source("arxiv.org/abs/9901.00004", "A Short Proof of the Egret Conjecture"),
        ),
        event(
            "plover",
            "The Plover contest opens",
            "Plover 竞赛开幕",
            source("arxiv.org/abs/9901.00005", "Plover: A Benchmark of Contest Problems"),
            source("plover.example/contest", "The Plover contest", primary=False),
            source("plover.example/leaderboard", "The Plover leaderboard", primary=False),
        ),
        event(
            "ibis",
            "Ibis sorts faster",
            "Ibis 加速排序",
            source("doi.org/10.5555/ibis", "Ibis Discovers Faster Sorting"),
        ),
        event(
            "stork",
            "Stork and Crane reach the journals",
            "Stork 与 Crane 正式发表",
            source("doi.org/10.5555/stork", "Stork and the Geometry Olympiad"),
            source("doi.org/10.5555/crane", "Crane: Verified Numerics"),
        ),
        event(
            "avocet",
            "Avocet solves open problems",
            "Avocet 解决公开问题",
            source("arxiv.org/abs/9901.00007", "Avocet Solves Open Problems"),
            source("avocet.example/post", "Avocet's nine proofs", primary=False),
        ),
        event(
            "dunlin",
            "Dunlin finds new lemmas",
            "Dunlin 发现新引理",
            source("dunlin.example/news", "Dunlin's lemmas"),
            code="made-up-lab/dunlin",
        ),
        event(
            "godwit",
            "Godwit claims a proof",
            "Godwit 宣称完成证明",
            source("walled-news.example/godwit", "Godwit's proof"),
        ),
        event(
            "workshop",
            "The first workshop on machine proof",
            "首届机器证明研讨会",
            source("arxiv.org/abs/9901.00006", "Premises at Scale", published="2024-04-03"),
            source("old-institute.example/report", "Annual report"),
            source("flaky.example/slides", "Slides of the keynote", primary=False),
            source("forum.example/t/41", "Notes from the panel", primary=False),
            source("proof-weekly.example/12", "Proof Weekly, issue 12", primary=False),
            source("premises.example/guide#method", "A guide to premises", primary=False),
            *talks,
        ),
    ]
