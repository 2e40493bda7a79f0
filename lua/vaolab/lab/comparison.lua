-- Measures layouts against a subject's float32 original: bytes, errors, pictures and draw time.
local Stage = require "vaolab.lab.stage"
local host = require "vaolab.host"
local models = require "vaolab.model"
local plain_format = require "vaolab.plain_format"
local subjects = require "vaolab.lab.subject"
local timing = require "vaolab.lab.timing"
local vl = require "vaolab"

---@class vaolab.PictureDifference
---@field psnr number Over all views; infinite if they are identical.
---@field identical boolean
---@field worst integer The largest difference in a channel, 0 to 255.
---@field pixels integer How many differ, over all views.

---What `compare --json` prints for one layout.
---@class vaolab.Findings
---@field label string
---@field layout string
---@field stride integer
---@field padding integer
---@field vertex_bytes integer
---@field total_bytes integer With the indices.
---@field errors table<string, vl.AttributeErrors>
---@field dropped string[] The original's attributes that it leaves out.
---@field picture vaolab.PictureDifference
---@field time? vaolab.Timing Absent if the script's shaders cannot decode it.

---@class vaolab.Variant
---@field layout vl.Layout
---@field findings vaolab.Findings
---@field drawn table<vl.Mesh, vl.Mesh> What stands in for each of the subject's meshes.
---@field decoded? boolean Those hold the packed values as floats.
---@field image? vl.Image From the view in which the layouts differ most.

---@class vaolab.Settings
---@field size { width: integer, height: integer }
---@field views integer
---@field rounds integer

local comparison = {}

---Every attribute of the meshes, in its plain format.
---@param meshes vl.Mesh[]
---@return vl.Layout
local function float32_layout(meshes)
  local names, by_name, description = {}, {}, {}
  for _, mesh in ipairs(meshes) do
    for _, each in ipairs(mesh.layout.attributes) do
      if not by_name[each.name] then
        names[#names + 1], by_name[each.name] = each.name, {}
      end
      table.insert(by_name[each.name], each)
    end
  end
  for i, name in ipairs(names) do
    description[i] = { name, plain_format(by_name[name]) }
  end
  return vl.layout(description)
end

---@param layout vl.Layout
---@param others table<string, any>
---@return string[]
local function names_not_in(layout, others)
  local names = {}
  for _, attribute in ipairs(layout.attributes) do
    names[#names + 1] = not others[attribute.name] and attribute.name or nil
  end
  return names
end

---@param meshes vl.Mesh[]
---@param layout vl.Layout
---@param label string
---@param original vl.Layout
---@return vaolab.Variant
local function pack(meshes, layout, label, original)
  local packed, drawn, total_bytes = models.repack_each(meshes, layout), {}, 0
  for i, mesh in ipairs(meshes) do
    drawn[mesh], total_bytes = packed[i], total_bytes + packed[i].byte_size
  end
  local errors = host.errors_over(packed, layout)
  local findings = {
    label = label,
    layout = layout.text,
    stride = layout.size,
    padding = layout.padding,
    vertex_bytes = subjects.weigh(packed),
    total_bytes = total_bytes,
    errors = errors,
    dropped = names_not_in(original, errors),
    picture = { psnr = math.huge, identical = true, worst = 0, pixels = 0 },
  }
  return { layout = layout, findings = findings, drawn = drawn }
end

---A script's shader that reads its inputs as they are gets what a decoder would have given it.
---@param stage vaolab.Stage
---@param variant vaolab.Variant
---@param size vl.CaptureOptions
---@return vl.Image
local function photograph(stage, variant, size)
  local taken, result = pcall(function()
    stage:show(variant.drawn)
    return vl.capture(size)
  end)
  if taken then
    return result
  elseif variant.decoded or (result --[[@as vl.Error]]).code ~= "encoded-input" then
    error(result, 0)
  end
  for mesh, packed in pairs(variant.drawn) do
    variant.drawn[mesh] = host.decoded(packed)
  end
  variant.decoded = true
  return photograph(stage, variant, size)
end

---@param stage vaolab.Stage
---@param variants vaolab.Variant[]
---@param settings vaolab.Settings
local function compare_pictures(stage, variants, settings)
  -- Noise is the mean squared difference over the peak's square: unlike decibels, it adds up.
  local noises, most_noise = {}, -1
  for view = 1, settings.views do
    stage:look(view, settings.views)
    local images, view_noise = {}, 0
    for i, variant in ipairs(variants) do
      images[i] = photograph(stage, variant, settings.size)
      local found, picture = images[i]:compare(images[1]), variant.findings.picture
      local noise = 10 ^ (-found.psnr / 10)
      noises[i], view_noise = (noises[i] or 0) + noise, view_noise + noise
      picture.psnr, picture.identical = -10 * math.log(noises[i] / settings.views, 10), noises[i] == 0
      picture.worst, picture.pixels = math.max(picture.worst, found.worst), picture.pixels + found.pixels
    end
    if view_noise > most_noise then
      most_noise = view_noise
      for i, variant in ipairs(variants) do
        variant.image = images[i]
      end
    end
  end
end

---@param stage vaolab.Stage
---@param variants vaolab.Variant[]
---@param settings vaolab.Settings
local function compare_times(stage, variants, settings)
  local rivals = {}
  for _, variant in ipairs(variants) do
    rivals[#rivals + 1] = not variant.decoded and variant or nil
  end
  stage:look(1, settings.views)
  local times = timing.race(rivals, settings.rounds, function(variant)
    stage:show(variant.drawn)
    vl.measure(settings.size) -- this one pays for the swap
    return (vl.measure(settings.size))
  end)
  for i, variant in ipairs(rivals) do
    variant.findings.time = times[i]
  end
end

---@param subject vaolab.Subject
---@param layouts vl.Layout[]
---@param settings vaolab.Settings
---@return vaolab.Variant[] variants The original, then one for each layout.
function comparison.run(subject, layouts, settings)
  local original = float32_layout(subject.meshes)
  local variants = { pack(subject.meshes, original, "float32", original) }
  for i, layout in ipairs(layouts) do
    variants[i + 1] = pack(subject.meshes, layout, i <= 26 and string.char(64 + i) or tostring(i), original)
  end
  local stage = Stage.new(subject, settings.size.width / settings.size.height)
  compare_pictures(stage, variants, settings)
  compare_times(stage, variants, settings)
  return variants
end

return comparison
