"""One validator for each type. A container imports this, so it may need nothing but pydantic."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

adapter: Any = cache(TypeAdapter)
