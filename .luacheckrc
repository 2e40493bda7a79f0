std = "lua54"
max_line_length = 120
exclude_files = { "build/", "build-*/" }

-- Definitions have parameters and no bodies.
files["lua/types"] = { unused = false }
files["lua/**/*.d.lua"] = { unused = false }

files["tests/scene"] = {
  read_globals = {
    "test", "skip", "expect", "expect_equal", "expect_near", "expect_contains", "expect_error", "expect_pixel",
    "events_of", "temp_path", "write_file", "shared_path",
  },
}

files["tests/bench"] = { globals = { "love" } }
