"""A tool's result as the customer would read it off a screen."""

from decimal import Decimal


def as_seen(result: object) -> str:
    """Empty if it shows nothing."""
    if isinstance(result, dict):
        return ", ".join(filter(None, (_field(str(name), value) for name, value in result.items())))
    if isinstance(result, list):
        return "; ".join(filter(None, map(as_seen, result)))
    if isinstance(result, bool):
        return "yes" if result else "no"
    return "" if result is None else str(result).strip()


def _field(name: str, value: object) -> str:
    if name.endswith("_cents") and type(value) is int:
        name, value = name.removesuffix("_cents"), f"{Decimal(value) / 100:,.2f}"
    shown = as_seen(value) or "none"
    return f"{name.replace('_', ' ')}: " + (
        f"({shown})" if value and isinstance(value, dict | list) else shown
    )
