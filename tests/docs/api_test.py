"""The bindings, their definitions in lua/types and docs/api.md all say the same."""

import json
import re

from docs import reference
from docs.definitions import Value, merge_classes, read_files
from support import SOURCE, Case

FILES = read_files()
CLASSES = {name.removeprefix("vl."): each for name, each in merge_classes(FILES).items()}
MEND = "mend lua/types or the binding, then run ./dev docs"

# Only a window makes the first two, and an event's fields depend on its kind.
UNSAMPLED = {"Mouse", "Modifiers", "Event"}

LUA_TYPES = {"string": ["string"], "boolean": ["boolean"], "integer": ["integer"], "number": ["integer", "float"]}


def members(name):
    """A class's named fields and functions, with those that it inherits."""
    owner = CLASSES[name.removeprefix("vl.")]
    own = [*owner.fields, *(Value(each.name, "fun()", "") for each in owner.functions)]
    inherited = {key: value for parent in owner.parents for key, value in members(parent).items()}
    return inherited | {each.name: each for each in own if each.name[0] != "["}


class Api(Case):
    def found(self, part):
        return json.loads(self.vaolab("check", "--size", "8x8", SOURCE / "tests/docs/bindings.lua").stdout)[part]

    def test_the_reference_is_current(self):
        self.assertTrue(reference.PAGE.read_text() == reference.render(), "docs/api.md is stale: run ./dev docs")

    def test_functions_methods_and_fields_agree(self):
        for name, bound in self.found("members").items():
            with self.subTest(name):
                defined = members(name)
                self.assertFalse(bound.keys() - defined.keys(), f"these are bound but not defined: {MEND}")
                required = {key for key, value in defined.items() if not value.optional}
                self.assertFalse(required - bound.keys(), f"these are defined but not bound: {MEND}")
                for key, kind in bound.items():
                    wanted = ["function"] if defined[key].type.startswith("fun(") else LUA_TYPES.get(defined[key].type)
                    self.assertIn(kind, wanted or [kind], f"the type of {key}: {MEND}")

    def test_description_keys_agree(self):
        for name, keys in self.found("keys").items():
            with self.subTest(name):
                self.assertEqual(set(keys), set(members(name)), MEND)

    def test_choices_agree(self):
        aliases = {alias.name.removeprefix("vl."): alias for file in FILES for alias in file.aliases}
        for name, words in self.found("choices").items():
            with self.subTest(name):
                owner, _, key = name.partition(".")
                definition = members(owner)[key] if key else aliases[name]
                self.assertEqual(set(words), set(re.findall(r'"(\w+)"', definition.type)), MEND)

    def test_every_class_is_compared(self):
        parents = {parent.removeprefix("vl.") for each in CLASSES.values() for parent in each.parents}
        left = CLASSES.keys() - self.found("members").keys() - self.found("keys").keys() - parents - UNSAMPLED
        self.assertFalse(left, "add a sample or a taker for each of these to tests/docs/bindings.lua")
