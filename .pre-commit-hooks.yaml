- id: provenance
  name: Check new citations
  description: Stops a commit that adds a dead primary source. With no network it lets the commit through.
  entry: provenance check --changed-since HEAD --allow-inconclusive
  language: python
  files: (?i)\.(ya?ml|json|jsonl|ndjson|txt|bib|bibtex|cff|csv|tsv|md|markdown|qmd|rmd)$
  pass_filenames: false
