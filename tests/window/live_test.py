"""A real window: saves and context loss."""

from live_support import AROUND_A_LOSS, LOSING, StripesCase, content, stripes_of
from support import SOURCE, display, wait_until


class Saves(StripesCase):
    def expect_on_screen(self):
        """The top row: the overlay's messages lie lower."""
        def shown():
            picture = display().screenshot(display().window(self.session))
            picture.height = 1
            return stripes_of(picture) == list(self.levels.values())
        wait_until(shown, f"the window shows {self.levels}")

    def test_a_relink_that_moves_locations_then_bad_then_good_then_a_loss(self):
        self.start_scene("--size", "280x200", env=display().env)
        self.expect_on_screen()
        self.write("stripes.vert", content("stripes.vert", 10).replace(b"in vec3", b"layout(location = 7) in vec3"))
        self.assertEqual(self.expect_new("stripes.vert", 10)["locations"]["position"][1], 7)
        self.expect_on_screen()
        self.save_bad("stripes.vert", "%", "shader-compile")
        self.save_good("stripes.vert", 20)
        self.expect_on_screen()
        self.save_good("scene.lua", 30, LOSING)
        self.expect_new("scene.lua", 30, "context_restored")
        self.expect_on_screen()

    def test_every_example_is_the_same_after_a_loss(self):
        self.write("scene.lua", AROUND_A_LOSS)
        for script in sorted(SOURCE.glob("scripts/*.lua")):
            with self.subTest(script.name):
                events = self.vaolab("scene.lua", "--size=96x54", "--", script, events=True, env=display().env).events
                kinds = [event["event"] for event in events]
                self.assertEqual((kinds.count("context_restored"), kinds.count("error")), (1, 0))
