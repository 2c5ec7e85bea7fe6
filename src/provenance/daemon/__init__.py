"""Running unattended: the schedule, the long-lived process and its health."""
