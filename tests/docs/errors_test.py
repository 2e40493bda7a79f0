"""docs/errors.md lists exactly the codes that the source raises."""

import re
import unittest

from support import SOURCE

RAISER = re.compile(r"\b(?:error_set|FAIL|RAISE\w*|choice_find|\w*(?:fail|warn)|\w+_explain\w*)\(")
TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|[(),]')
CODE = re.compile(r'"([a-z]+(?:-[a-z0-9]+)*)"')


def codes_of_call(text, start):
    """The words in the call's first argument that has a string outside inner calls: two, if it chooses."""
    depth, strings = 0, []
    for match in TOKEN.finditer(text, start):
        token = match[0]
        depth += (token == "(") - (token == ")")
        if depth < 0 or (depth == 0 and token == "," and strings):
            break
        if depth == 0 and token[0] == '"':
            strings.append(token)
    return [code[1] for code in map(CODE.fullmatch, strings) if code]


def raised_codes():
    """Each code, with one file that raises it."""
    codes = {}
    for path in [*SOURCE.glob("src/**/*.[ch]"), *SOURCE.glob("lua/**/*.lua")]:
        text = path.read_text()
        for call in RAISER.finditer(text):
            codes.update(dict.fromkeys(codes_of_call(text, call.end()), str(path.relative_to(SOURCE))))
    return codes


class Errors(unittest.TestCase):
    def setUp(self):
        self.rows = re.findall(r"^\| `(.+?)` \|(.*)\|$", (SOURCE / "docs/errors.md").read_text(), re.M)
        self.listed = [code for code, _ in self.rows]

    def test_every_code_has_a_row(self):
        missing = {code: path for code, path in raised_codes().items() if code not in self.listed}
        self.assertFalse(missing, "add a row for each of these to docs/errors.md")

    def test_every_row_has_a_code(self):
        self.assertFalse(set(self.listed) - set(raised_codes()), "nothing raises these rows of docs/errors.md")

    def test_rows_are_sorted_and_have_a_cause_and_a_fix(self):
        self.assertEqual(self.listed, sorted(set(self.listed)))
        for code, cells in self.rows:
            self.assertEqual([bool(cell.strip()) for cell in re.split(r"(?<!\\)\|", cells)], [True, True], code)
