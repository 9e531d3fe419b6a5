"""Python's and NumPy's values as the protocol's JSON."""

import json
import math
from typing import Any

from playproof._game import AdapterError, Json


def from_numpy(value: Any) -> Any:
    """A NumPy number or array as Python's own, and anything else as it is.

    A short float becomes the decimal that NumPy prints. Widening float32's -1.2 would give
    -1.2000000476837158, which is outside a bound of -1.2.
    """
    dtype = getattr(value, "dtype", None)
    if getattr(dtype, "kind", "") == "f" and value.dtype.itemsize < 8:
        value = value.astype(str).astype(float)
    return value.tolist() if hasattr(value, "tolist") else value


def _sendable(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return from_numpy(value)
    raise AdapterError(f"a {type(value).__name__} can't be sent as JSON: {value!r:.80}")


def _finite(value: Any) -> Any:
    """`value` with NaN and the infinities spelt as the protocol has them."""
    value = from_numpy(value)
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


# Looking for cycles slows every frame, and one ends in a RecursionError anyway.
_ENCODER = json.JSONEncoder(
    separators=(",", ":"), allow_nan=False, check_circular=False, default=_sendable
)


def encode(reply: Json) -> str:
    """One line of the protocol, without its end."""
    try:
        return _ENCODER.encode(reply)
    except ValueError:
        return _ENCODER.encode(_finite(reply))
