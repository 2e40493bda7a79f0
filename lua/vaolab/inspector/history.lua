-- Takes in the events: all go on the timeline, and some become toasts.
local live = require "vaolab.live"
local notices = require "vaolab.inspector.notices"
local state = require "vaolab.inspector.state"
local words = require "vaolab.inspector.words"

---@class vaolab.Entry
---@field text string
---@field color integer
---@field at number
---@field lines? string[] The text, as the timeline last wrapped it.
---@field columns? integer

local history = {
  entries = {}, ---@type vaolab.Entry[] Oldest first.
  file = live.status().file,
}

local MOST_ENTRIES = 200

function history.update()
  for _, event in ipairs(live.take_events()) do
    local text, color = words.event(event)
    if text and color then
      history.entries[#history.entries + 1] = { text = text, color = color, at = event.at }
      if #history.entries > MOST_ENTRIES then
        table.remove(history.entries, 1)
      end
      if event.toast then
        notices.toast(text, color, event.at)
      end
    end
    if event.event == "error" then
      notices.new_problem()
    end
  end
  if history.file ~= state.status.file then
    history.file, state.preset, state.selection = state.status.file, 0, nil
  end
end

return history
