"""Logs on standard error, a record to a line."""

import json
import logging
from datetime import UTC, datetime

from provenance.report.escaping import one_line, printable


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = f"{datetime.fromtimestamp(record.created, UTC):%Y-%m-%dT%H:%M:%SZ}"
        fields = {"time": time, "level": record.levelname.lower(), "message": one_line(record.getMessage())}
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            return json.dumps(fields | ({"traceback": trace} if trace else {}))
        return f"{' '.join(fields.values())}\n{printable(trace)}".rstrip()


def start_logging(*, as_json: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("provenance").setLevel(logging.INFO)
