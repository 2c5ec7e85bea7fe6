"""arXiv, the DOI agencies, GitHub and the Wayback Machine. One that fails gives `Unavailable`, never a finding."""
