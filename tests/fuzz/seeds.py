"""Writes a starting corpus for each fuzz target under the given folder."""

import base64
import json
import struct
import sys
import zlib
from pathlib import Path


def png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"\0abc")) + chunk(b"IEND", b"")


def gltf_seeds():
    vertices = b"".join(struct.pack("<3f2H4B", i & 1, i >> 1, 0, i * 999, 7, 1, 2, 3, 4) for i in range(4))
    indices = struct.pack("<6H", 0, 1, 2, 2, 1, 3)
    # meshopt's forms of the indices 0, 1, 2 and of four zero vertices of four bytes.
    compressed = b"\xd1\x00\x04\x04" + bytes(4) + b"\xa0" + bytes(36)
    binary = vertices + indices + compressed + png()

    def view(offset, length, **more):
        return {"buffer": 0, "byteOffset": offset, "byteLength": length, **more}

    def accessor(view_index, offset, component, kind, count=4, **more):
        place = {} if view_index is None else {"bufferView": view_index, "byteOffset": offset}
        return {**place, "componentType": component, "type": kind, "count": count, **more}

    def meshopt(*place, **more):
        return view(0, 16, extensions={"EXT_meshopt_compression": view(*place, **more)})

    sparse = {"count": 2, "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 0}}
    texture = {"index": 0, "extensions": {"KHR_texture_transform": {"rotation": 1, "scale": [2, 2], "texCoord": 1}}}
    attributes = {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}
    variants = [
        ({"attributes": attributes, "indices": 3}, {}),
        ({"attributes": {"POSITION": 4, "NORMAL": 0, "JOINTS_0": 2, "_M": 7}, "mode": 5}, {}),
        ({"attributes": {"POSITION": 0, "TANGENT": 6}, "indices": 5},
         {"extensionsRequired": ["EXT_meshopt_compression"]}),
        ({"attributes": {"POSITION": 0, **{f"_{i}": i % 3 for i in range(40)}}, "mode": 1}, {}),
        (
            {"attributes": attributes, "mode": 6, "material": 0},
            {
                "materials": [{"pbrMetallicRoughness": {"baseColorTexture": texture}, "normalTexture": {"index": 1}}],
                "textures": [{"source": 0, "sampler": 0}, {"source": 1}],
                "samplers": [{"minFilter": 9985, "wrapS": 33071}],
                "images": [{"bufferView": 4}, {"uri": "a%20b.png"}],
            },
        ),
    ]
    for primitive, extra in variants:
        root = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"children": [1], "rotation": [0, 0.6, 0, 0.8], "mesh": 0}, {"mesh": 0, "matrix": [1] * 16}],
            "meshes": [{"primitives": [primitive]}],
            "accessors": [
                accessor(0, 0, 5126, "VEC3"),
                accessor(0, 12, 5123, "VEC2", normalized=True),
                accessor(0, 16, 5121, "VEC4"),
                accessor(1, 0, 5123, "SCALAR", 6),
                accessor(None, 0, 5126, "VEC3", sparse=sparse),
                accessor(2, 0, 5123, "SCALAR", 3),
                accessor(3, 0, 5120, "VEC4"),
                accessor(0, 0, 5126, "MAT2"),
            ],
            "bufferViews": [
                view(0, 80, byteStride=20),
                view(80, 12),
                meshopt(92, 8, count=3, byteStride=2, mode="INDICES"),
                meshopt(100, 37, count=4, byteStride=4, mode="ATTRIBUTES", filter="OCTAHEDRAL"),
                view(137, len(png())),
            ],
            "buffers": [{"byteLength": len(binary)}],
            **extra,
        }
        text = json.dumps(root, separators=(",", ":")).encode()
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
        yield struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
        root["buffers"][0]["uri"] = "data:;base64," + base64.b64encode(binary).decode()
        yield json.dumps(root, separators=(",", ":")).encode()


def ply_seeds():
    codes = {"float": "f", "double": "d", "uchar": "B", "short": "h", "int": "i", "half": "e"}
    corners = [(0, 0), (4, 0), (4, 4), (2, 1), (0, 4)]
    vertex_sets = [
        "float x,float y,float z",
        "double x,double y,double z,float s,float t,uchar red,uchar green,uchar blue",
        "int x,short y,half z,short nx,short ny,short nz,int id",
    ]
    face_sets = [
        ("face", ["list uchar int vertex_indices"], "B5i", [5, 0, 1, 2, 3, 4]),
        ("tristrips", ["list int int vertex_indices"], "8i", [7, 0, 1, 2, -1, 2, 3, 4]),
        ("edge", ["int vertex1", "int vertex2"], "2i", [0, 1]),
        (
            "face",
            ["list uchar int vertex_index", "list uchar float texcoord", "uchar red", "uchar green", "uchar blue"],
            "B3iB6f3B",
            [3, 0, 1, 2, 6, 0, 0, 1, 0, 1, 1, 9, 9, 9],
        ),
    ]
    for encoding, order in [("ascii", ""), ("binary_little_endian", "<"), ("binary_big_endian", ">")]:
        for vertex_set in vertex_sets:
            for element, face_properties, face_code, face in face_sets:
                properties = vertex_set.split(",")
                lines = ["ply", f"format {encoding} 1.0", "comment TextureFile a.png", "element vertex 5"]
                lines += [f"property {each}" for each in properties] + [f"element {element} 2"]
                lines += [f"property {each}" for each in face_properties] + ["end_header\n"]
                code = "".join(codes[each.split()[0]] for each in properties)
                rows = [(code, [*corner] + [1] * (len(code) - 2)) for corner in corners] + [(face_code, face)] * 2
                yield "\n".join(lines).encode() + b"".join(
                    struct.pack(order + code, *row) if order else " ".join(map(str, row)).encode() + b"\n"
                    for code, row in rows
                )


def glsl_seeds():
    shader = (b'// a\r\n#version 330\n#include "a.glsl" /* b\n*/\n'
              b'#include <vaolab/inputs.glsl>\n#line 9\nint\xc2\xa0c;\n')
    included = b'#pragma once\n#extension GL_GOOGLE_include_directive : enable\n#include "absent"\n#include "a.glsl"\n'
    for log in [b"0:5(2): error: a\n0:9(1): preprocessor warning: b", b"0(7) : error C1008: a", b"Log\nERROR: 0:99: a"]:
        yield b"\0".join([shader, included, log])


def layout_seeds():
    yield b"position:float32x3 normal:snorm8x2:octahedral | uv:unorm16x2:clamp:bounds"
    yield b"a:mat3:@16, b:unorm10-10-10-2:@0 c:float64 stride=64 | d:uint8x3 e:ivec2"


def pack_seeds():
    for number in range(80):
        for flags in (0, 2, 4, 5, 8):
            yield bytes([number, flags]) + struct.pack("<16d", *[0, 1, 0.5, -1 if flags else 1] * 4)


for seeds in [gltf_seeds, ply_seeds, glsl_seeds, layout_seeds, pack_seeds]:
    folder = Path(sys.argv[1], seeds.__name__.removesuffix("_seeds"))
    folder.mkdir(parents=True, exist_ok=True)
    for position, seed in enumerate(seeds()):
        (folder / f"seed{position}").write_bytes(seed)
