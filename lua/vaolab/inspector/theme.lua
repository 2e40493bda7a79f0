-- The overlay's colours, as 0xRRGGBBAA.
local theme = {
  panel = 0x14171CFF,
  raised = 0x1C2027FF,
  hover = 0x272D37FF,
  rule = 0x2C323DFF,
  selected = 0x1F3553FF,
  shadow = 0x00000090,
  bright = 0xF4F6FAFF,
  text = 0xD0D6E0FF,
  dim = 0x8E98A9FF,
  faint = 0x626C7DFF,
  accent = 0x5CA8FFFF,
  good = 0x6FD08CFF,
  change = 0xFFC15CFF,
  bad = 0xFF7070FF,
  bad_ground = 0x2A1518FF,
  bad_line = 0x4A1E24FF,
}

local STANDARD = {
  position = 0x62AEFFFF,
  normal = 0x6FD08CFF,
  tangent = 0xB794F6FF,
  uv = 0xF5A65BFF,
  uv1 = 0xE3D062FF,
  color = 0xF783ACFF,
  model = 0x8C9BB8FF,
}
local OTHERS = { 0x4FD1C5FF, 0xF28779FF, 0xB5D96AFF, 0x95A0FFFF, 0xE08FE8FF, 0x7AD7F5FF, 0xD9B38CFF }
local others_used, by_name = 0, setmetatable({}, { __index = STANDARD })

---An attribute's colour, which is the same in every panel.
---@param name string
---@return integer
function theme.attribute(name)
  if not by_name[name] then
    by_name[name] = OTHERS[others_used % #OTHERS + 1]
    others_used = others_used + 1
  end
  return by_name[name]
end

---@param color integer
---@param opacity number From 0 to 1.
---@return integer
function theme.fade(color, opacity)
  return color & ~0xFF | math.floor((color & 0xFF) * opacity)
end

---@param channels number[] Red, green and blue, from 0 to 1.
---@return integer
function theme.from_channels(channels)
  local color = 0
  for i = 1, 3 do
    color = color << 8 | math.floor(math.min(math.max(channels[i], 0), 1) * 255 + 0.5)
  end
  return color << 8 | 0xFF
end

-- The stops of <vaolab/inspector/heat.glsl>.
local HEAT = { { 32, 36, 92 }, { 114, 42, 140 }, { 208, 68, 96 }, { 250, 148, 48 }, { 252, 244, 160 } }

---@param amount number From 0 to 1.
---@return integer
function theme.heat(amount)
  local below = math.min(math.floor(amount * 4), 3)
  local channels = {}
  for i, low in ipairs(HEAT[below + 1]) do
    channels[i] = (low + (HEAT[below + 2][i] - low) * (amount * 4 - below)) / 255
  end
  return theme.from_channels(channels)
end

return theme
