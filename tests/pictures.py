"""Small real pictures, and the ways in which a notebook holds them."""

import base64
import struct
import zlib

from nbformat.v4 import new_output


def png(shade=0, width=40, height=30):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    rows = zlib.compress((b"\0" + bytes([shade]) * width) * height, 0)
    chunks = (chunk(b"IHDR", header), chunk(b"IDAT", rows), chunk(b"IEND", b""))
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def encoded(picture):
    return base64.b64encode(picture).decode()


def plotted(picture):
    return new_output("display_data", {"image/png": encoded(picture), "text/plain": "<Figure>"})
