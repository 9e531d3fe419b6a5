"""Screenshots without an imaging library."""

import struct
import zlib
from typing import Any


def encode_png(pixels: Any) -> bytes:
    """A PNG file of a NumPy array of rows of RGB pixels."""
    height, width, _ = pixels.shape
    rows = b"".join(b"\0" + row[:, :3].astype("uint8").tobytes() for row in pixels)
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
