from support import URL, page

from provenance.model.web import Response
from provenance.pages.diff import changes, word_diff
from provenance.pages.extract import read_text_of


def shown(before, after):
    texts = (read_text_of(Response(URL, 200, {}, page(each)[2].encode())) for each in (before, after))
    marks = {"same": "{}", "removed": "[-{}]", "added": "[+{}]"}
    passages = (word_diff(change) for change in changes(*texts))
    return [" ".join(marks[run.change].format(run.text) for run in passage) for passage in passages]


def table(*rows):
    return "</p><table>" + "".join("<tr><td>" + "<td>".join(row.split()) for row in rows) + "</table>"


def test_a_changed_table_shows_as_its_rows():
    before = table("Wren 7B 2024 Lean 61.0", "Tern 1B 2023 Coq 40.2")
    after = table("Kite 9B 2025 Isabelle 70.5", "Wren 7B 2024 Lean 41.0", "Tern 1B 2023 Coq 40.2")
    assert shown(before, after) == [
        "[+Kite | 9B | 2025 | Isabelle | 70.5]",
        "Wren | 7B | 2024 | Lean | [-61.0] [+41.0]",
    ]


def test_each_sentence_is_paired_with_its_own_edit():
    before = "The first theorem is proved in full detail. We thank our many colleagues for their help."
    after = "Nobody has yet read the appendix. The first theorem is proved in some detail."
    assert shown(before, after) == [
        "[+Nobody has yet read the appendix.]",
        "The first theorem is proved in [-full] [+some] detail.",
        "[-We thank our many colleagues for their help.]",
    ]
