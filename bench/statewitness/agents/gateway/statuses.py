"""The HTTP status of each error code."""

COMMON = {
    "permission_denied": 403,
    "trial_over": 410,
    "too_large": 413,
    "invalid_arguments": 422,
    "rate_limited": 429,
    "unavailable": 503,
}
"""The errors that any call may get."""

_STATUSES = COMMON | {"unknown_tool": 404, "method_not_allowed": 405, "partial_failure": 500, "timeout": 504}


def status_of(code: str) -> int:
    """A domain's own code is 404 if it ends in `not_found`, and otherwise 409 Conflict."""
    return _STATUSES.get(code, 404 if code.endswith("not_found") else 409)
