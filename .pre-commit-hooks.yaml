- id: provenance
  name: Check new citations
  description: Stops a commit that adds a dead primary source. With no network it lets the commit through.
  entry: provenance check --changed-since HEAD --allow-inconclusive
  language: python
  files: (?i)\.(ya?ml|json|jsonl|ndjson|txt|csv|tsv|bib|bibtex|cff|ris|md|markdown|mdx|qmd|rmd|ipynb|tex|ltx|bbl|rst|rest|html?|xhtml)$
  pass_filenames: false
