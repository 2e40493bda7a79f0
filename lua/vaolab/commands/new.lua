-- vaolab new DIR: a starter scene, with what an editor needs to complete the API.
local host = require "vaolab.host"

---Copies a built-in folder's files, but leaves those that exist.
---@param from string
---@param to string
local function copy_missing(from, to)
  for _, name in ipairs(host.builtin_files(from)) do
    if host.exists(to .. name) then
      host.output(to .. name .. " exists, and was left as it is")
    else
      host.write(to .. name, host.read(from .. name))
    end
  end
end

---@param path string
---@return string
local function for_shell(path)
  if not path:find "[^%w_./-]" then return path end
  return "'" .. path:gsub("'", "'\\''") .. "'"
end

---@param options vaolab.Options
return function(options)
  if options.file == "" then host.fail("usage", "the folder's name is empty. For this folder, write a dot.") end
  local folder = options.file:gsub("/*$", "/", 1):gsub("^%-", "./-")
  copy_missing("builtin:/lua/starter/", folder)
  copy_missing("builtin:/lua/types/", folder .. ".vaolab/types/")
  host.output("The scene is ready. Open it with: vaolab " .. for_shell(folder .. "scene.lua"))
end
