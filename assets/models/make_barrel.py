"""Writes barrel.glb beside this file: a wooden barrel with iron hoops, and an arrow that points up."""

import json
import math
import struct
import zlib
from pathlib import Path

SIDE, STAVES, COLUMNS = 256, 16, 32
LID = 0.75  # the side takes v up to here, and the lids the rest
HOOPS = [0.06, 0.24, 0.76, 0.94]


def texel(u, v):
    """The sRGB colour, metallic, roughness and height in metres."""
    plank, within = divmod(u * STAVES % STAVES, 1)
    down = v / LID
    hoop = min(abs(down - middle) for middle in HOOPS)
    if hoop < 0.035:
        rivet = max(0, 1 - math.hypot((u * STAVES / 2 % 1 - 0.5) * 14, hoop * 45))
        return (150, 154, 162), 1, 0.4, 0.008 + 0.012 * rivet
    grain = math.sin(within * 15 + plank * 7 + 1.5 * math.sin(v * 13 + plank * 3))
    edge = min(1, min(within, 1 - within) * 9)
    shade = (0.88 + 0.1 * math.sin(plank * 2.4) + 0.06 * grain) * (0.4 + 0.6 * edge)
    across = abs(u - 0.5) * 2.6
    arrow = across < (down - 0.35) * 0.9 if down < 0.5 else across < 0.05 and down < 0.66
    color = (250, 240, 220) if arrow else (186, 124, 68)
    return [channel * shade for channel in color], 0, 0.7, 0.004 * edge + 0.0004 * grain


def normal_at(u, v):
    step = 1 / SIDE
    right = (texel(u + step, v)[3] - texel(u - step, v)[3]) / (2 * step * 2.6)
    up = (texel(u, v - step)[3] - texel(u, v + step)[3]) / (2 * step / LID)
    return [127.5 + 127.5 * part / math.hypot(right, up, 1) for part in (-right, -up, 1)]


def png(pixel):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    centres = [(i + 0.5) / SIDE for i in range(SIDE)]
    rows = b"".join(b"\0" + bytes(round(channel) for u in centres for channel in pixel(u, v)) for v in centres)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")


def outlines():
    """Lines of (radius, y, outward normal, upward normal, v), each turned about Y into one smooth surface."""
    heights = [0.5 - row / 10 for row in range(11)]
    yield [(0.42 - 0.36 * y * y, y, 1, 0.72 * y, (0.5 - y) * LID) for y in heights]
    top = [[(0, 0.46, 0, 1), (0.3, 0.46, 0, 1)], [(0.3, 0.46, -1, 0), (0.3, 0.5, -1, 0)]]
    for line in [*top, [(0.3, 0.5, 0, 1), (0.33, 0.5, 0, 1)]]:
        yield [(*point, None) for point in line]
        yield [(radius, -y, out, -up, None) for radius, y, out, up in reversed(line)]


def geometry():
    vertices, indices = [], []
    for line in outlines():
        for row, (radius, y, out, up, v) in enumerate(line):
            for column in range(COLUMNS + 1):
                angle = math.tau * column / COLUMNS
                x, z, length = -math.sin(angle), -math.cos(angle), math.hypot(out, up)
                uv = (0.5 + x * radius * 0.4, 0.875 + z * radius * 0.3) if v is None else (column / COLUMNS, v)
                here, above = len(vertices), len(vertices) - COLUMNS - 1
                if row and column:
                    indices += [above - 1, here - 1, here, above - 1, here, above]
                vertices.append((x * radius, y, z * radius, x * out / length, up / length, z * out / length, *uv))
    return vertices, indices


def main():
    vertices, indices = geometry()
    blocks = [
        b"".join(struct.pack("<8f", *vertex) for vertex in vertices),
        struct.pack(f"<{len(indices)}H", *indices),
        png(lambda u, v: texel(u, v)[0]),
        png(lambda u, v: (255, 255 * texel(u, v)[2], 255 * texel(u, v)[1])),
        png(normal_at),
    ]
    binary, views = b"", []
    for block in blocks:
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(block)})
        binary += block + bytes(-len(block) % 4)
    views[0]["byteStride"] = 32
    floats = {"bufferView": 0, "componentType": 5126, "count": len(vertices)}
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}
    maps = {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}}
    root = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "barrel", "mesh": 0}],
        "meshes": [{"name": "barrel", "primitives": [primitive]}],
        "materials": [{"name": "oak and iron", "pbrMetallicRoughness": maps, "normalTexture": {"index": 2}}],
        "textures": [{"source": i} for i in range(3)],
        "images": [{"bufferView": 2 + i, "mimeType": "image/png"} for i in range(3)],
        "accessors": [
            {**floats, "type": "VEC3", "min": [-0.42, -0.5, -0.42], "max": [0.42, 0.5, 0.42]},
            {**floats, "type": "VEC3", "byteOffset": 12},
            {**floats, "type": "VEC2", "byteOffset": 24},
            {"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": len(indices)},
        ],
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(root, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
    Path(__file__).with_name("barrel.glb").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


main()
