"""The limits of one area."""

from oddsmith.limits.limit import Limit

# --- The page

# A year of chat from a busy table is a few megabytes.
UPLOAD_BYTES = Limit("upload_bytes", 50_000_000, "bytes sent from the page")
# Nobody watches a page for longer; the command line has no deadline.
PAGE_SECONDS = Limit("page_seconds", 60, "seconds for an answer on the page")
