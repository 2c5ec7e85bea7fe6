"""The renderers: one outline as HTML, Markdown, JSON, terminal text and CI annotations."""
