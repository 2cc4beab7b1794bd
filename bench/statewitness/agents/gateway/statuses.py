"""The HTTP status of each error code."""

COMMON = {
    "permission_denied": 403,
    "trial_over": 410,
    "too_large": 413,
    "invalid_arguments": 422,
    "rate_limited": 429,
    "unavailable": 503,
}
"""Any call may be answered so."""

_STATUSES = COMMON | {"unknown_tool": 404, "method_not_allowed": 405, "partial_failure": 500, "timeout": 504}


def status_of(code: str) -> int:
    """A refusal under a business rule is a conflict with the state of things."""
    return _STATUSES.get(code, 404 if code.endswith("not_found") else 409)
