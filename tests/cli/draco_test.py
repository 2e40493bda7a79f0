"""Draco meshes, which these tests encode in the bitstream's sequential form with raw values."""

import json
import struct

from support import Case

# By struct's letter: Draco's data type and glTF's component type.
TYPES = {"b": (1, 5120), "B": (2, 5121), "h": (3, 5122), "H": (4, 5123), "I": (6, 5125), "f": (9, 5126)}
DRACO = "KHR_draco_mesh_compression"
CORNERS = [(0, 0, 0), (1, 0, 0), (0, 2, 0)]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def encode(attributes, triangles):
    """Each attribute's id is 10 more than its place. With no triangles, the result is a point cloud."""
    count = len(attributes[0][1])
    data = b"DRACO" + struct.pack("<BBBBH", 2, 2, bool(triangles), 0, 0)
    if triangles:
        index = varint if count >= 1 << 16 else struct.Struct("<B" if count < 256 else "<H").pack
        data += varint(len(triangles)) + varint(count) + b"\1" + b"".join(index(i) for each in triangles for i in each)
    else:
        data += struct.pack("<I", count)
    data += b"\1" + varint(len(attributes))
    for place, (letter, rows) in enumerate(attributes):
        data += bytes([4 if place else 0, TYPES[letter][0], len(rows[0]), 0, 10 + place])
    data += bytes(len(attributes))
    return data + b"".join(struct.pack(f"<{len(row)}{letter}", *row) for letter, rows in attributes for row in rows)


class Draco(Case):
    def document(self, attributes, triangles, normalized=()):
        data = encode(list(attributes.values()), triangles)
        self.write("mesh.bin", data)
        accessors = [
            {"componentType": TYPES[letter][1], "type": ["SCALAR", "VEC2", "VEC3", "VEC4"][len(rows[0]) - 1],
             "count": len(rows), "normalized": name in normalized}
            for name, (letter, rows) in attributes.items()
        ]
        places = {name: place for place, name in enumerate(attributes)}
        primitive = {
            "attributes": places,
            "extensions": {DRACO: {"bufferView": 0, "attributes": {name: 10 + i for name, i in places.items()}}},
            **({"indices": len(accessors)} if triangles else {"mode": 0}),
        }
        return {
            "asset": {"version": "2.0"},
            "extensionsRequired": [DRACO],
            "meshes": [{"primitives": [primitive]}],
            "accessors": accessors + [{"componentType": 5123, "type": "SCALAR", "count": 3 * len(triangles)}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"uri": "mesh.bin", "byteLength": len(data)}],
        }

    def run_info(self, document, status=0):
        self.write("mesh.gltf", json.dumps(document))
        return self.vaolab("info", "mesh.gltf", "--json", status=status)

    def info(self, document):
        result = self.run_info(document)
        self.assertEqual(result.stderr, "")
        return json.loads(result.stdout)

    def test_a_mesh_may_have_more_vertices_than_16_bits_reach(self):
        count = 70002
        positions = [(i, i % 3, 0) for i in range(count)]
        triangles = [(i, i + 1, i + 2) for i in range(0, count, 3)]
        info = self.info(self.document({"POSITION": ("f", positions)}, triangles))
        self.assertEqual((info["triangles"], info["bounds"]["max"]), (count // 3, [count - 1, 2, 0]))
        self.assertEqual((info["meshes"][0]["vertex_count"], info["meshes"][0]["index_type"]), (count, "uint32"))

    def test_every_attribute_keeps_its_accessors_format(self):
        attributes = {
            "POSITION": ("h", [(0, 0, -7), (1, 0, 0), (0, 2, 0)]),
            "NORMAL": ("b", [(0, 0, -127)] * 3),
            "COLOR_0": ("B", [(1, 0, 1)] * 3),
            "JOINTS_0": ("H", [(1, 2, 3, 65535)] * 3),
            **{f"_ID{i}": ("I", [(900000000 + i,)] * 3) for i in range(10)},
        }
        info = self.info(self.document(attributes, [(0, 1, 2)], normalized=["NORMAL", "COLOR_0"]))
        for spelled in ["position:sscaled16x3", "normal:snorm8x3", "color:unorm8x3", "joints:uint16x4", "_ID9:uint32"]:
            self.assertIn(spelled, info["meshes"][0]["layout"])
        lowest = {name: each["min"] for name, each in info["attributes"].items()}
        self.assertAlmostEqual(lowest["color"][0], 1 / 255)
        self.assertEqual(
            [lowest[name] for name in ["position", "normal", "joints", "_ID9"]],
            [[0, 0, -7], [0, 0, -1], [1, 2, 3, 65535], [900000009]],
        )

    def test_a_point_cloud_and_the_decoded_count_of_vertices(self):
        document = self.document({"POSITION": ("f", CORNERS)}, [])
        document["accessors"][0]["count"] = 2
        document["meshes"] *= 2
        info = self.info(document)
        self.assertEqual((info["points"], info["bounds"]["max"]), (6, [1, 2, 0]))

    def test_an_attribute_may_lie_outside_the_compressed_data(self):
        document = self.document({"POSITION": ("f", CORNERS)}, [(0, 1, 2)])
        document["accessors"].append({"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 3})
        document["meshes"][0]["primitives"][0]["attributes"]["_LETTER"] = 2
        self.assertEqual(self.info(document)["attributes"]["_LETTER"], {"min": [ord("A")], "max": [ord("R")]})

    def test_values_that_are_absent_or_do_not_fit_are_refused(self):
        document = self.document({"POSITION": ("f", CORNERS), "_ID": ("H", [(300,)] * 3)}, [(0, 1, 2)])
        document["accessors"][1]["componentType"] = 5121
        self.assertIn("attribute 11 does not fit", self.run_info(document, status=1).stderr)
        document["meshes"][0]["primitives"][0]["extensions"][DRACO]["attributes"]["_ID"] = 5
        self.assertIn("no attribute 5", self.run_info(document, status=1).stderr)
