"""The names under which the daemon records what it has done."""

STARTED = "daemon:started"  # the first digest waits for the first slot after this
DIGEST = "daemon:digest"  # the end of the latest digest's period; its note is the start
FAILURE = "daemon:failure"
