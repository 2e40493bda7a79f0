"""Each check that the scene tests rely on can fail."""

import shutil

from support import Case, SOURCE

WRONG = [
    "expect(nil)",
    "expect_equal({ 1, { 2 } }, { 1, { 3 } })",
    "expect_equal({ 1, 2 }, { 1 })",
    "expect_equal({ 1 }, { 1, 2 })",
    "expect_equal(vl.vec3(1), vl.vec3(2))",
    "expect_equal(vl.shapes.quad(), vl.shapes.quad())",
    "expect_near(1, 1.1, 0.05)",
    "expect_near(0 / 0, 1, 1)",
    'expect_contains("abc", "a", ".")',
    'expect_error("camera", function() end)',
    'expect_error("camera", function() vl.layout "" end)',
    "expect_pixel(vl.capture(), 0, 0, { 0, 0, 0.01 })",
]


class Runner(Case):
    def run_tests(self, bodies, status):
        shutil.copy(SOURCE / "tests/scene/runner.lua", self.folder)
        tests = "".join(f'test("t", function() {body} end)\n' for body in bodies)
        self.write("a_test.lua", 'local vl = require "vaolab"\n' + tests)
        return self.vaolab("check", "--size", "4x4", "runner.lua", "--", "a_test.lua", status=status).stdout

    def test_wrong_expectations_fail(self):
        self.assertIn(f"1 passed, {len(WRONG)} failed, 1 skipped", self.run_tests(["", *WRONG, "skip 'why'"], 1))

    def test_a_file_with_no_tests_fails(self):
        self.run_tests([], 1)

    def test_each_test_starts_from_an_empty_scene(self):
        check = "expect_equal({ vl.stats().nodes, vl.camera.fov }, { 0, 60 })"
        self.run_tests([check, "vl.scene:add {}; vl.camera:set { fov = 9 }", check], 0)
