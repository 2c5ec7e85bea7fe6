"""The program's version, and how it names itself to servers."""

VERSION = "0.3.0"
USER_AGENT = f"provenance/{VERSION} (citation checker)"
