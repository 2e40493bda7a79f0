-- Puts a subject in `vl.scene`, and swaps its meshes for repacked ones while all else stays as it is.
local host = require "vaolab.host"
local subjects = require "vaolab.lab.subject"
local viewer = require "vaolab.viewer"
local vl = require "vaolab"

---@class vaolab.Stage
---@field private uses { node: vl.Node, mesh: vl.Mesh, program?: vl.Program }[]
---@field private materials? table<vl.Mesh, vl.Material> For a model, whose programs are chosen anew.
---@field private programs table<vl.Program, table<string, vl.Program>> A script's, by the layout that they read.
---@field private eye vl.Vec3 Of the first view.
---@field private aspect number
local Stage = {}
Stage.__index = Stage

---@param subject vaolab.Subject
---@param model vl.Model
---@param aspect number
---@return table<vl.Mesh, vl.Material>
local function add_model(subject, model, aspect)
  local materials, all = {}, model.materials
  for i, mesh in ipairs(model.meshes) do
    materials[mesh] = all[i]
  end
  if subject.whole then
    vl.scene:add { model = model }
  else
    for _, mesh in ipairs(subject.meshes) do
      vl.scene:add { mesh = mesh, material = materials[mesh] }
    end
  end
  viewer.frame(nil, nil, aspect)
  return materials
end

---@param subject vaolab.Subject
---@param aspect number Of the pictures to come.
---@return vaolab.Stage
function Stage.new(subject, aspect)
  local materials = subject.model and add_model(subject, subject.model, aspect)
  local uses, studied = {}, {}
  for _, mesh in ipairs(subject.meshes) do
    studied[mesh] = true
  end
  for _, node in ipairs(subjects.nodes()) do
    local mesh = node:get_mesh()
    uses[#uses + 1] = studied[mesh] and { node = node, mesh = mesh, program = host.program_of(node) } or nil
  end
  local fields = { uses = uses, materials = materials, programs = {}, eye = vl.camera.position, aspect = aspect }
  return setmetatable(fields, Stage)
end

---@private
---@param program vl.Program
---@param layout vl.Layout
---@return vl.Program
function Stage:adapt(program, layout)
  local by_layout, text = self.programs[program] or {}, layout.text
  self.programs[program], by_layout[text] = by_layout, by_layout[text] or host.program_for(program, layout)
  return by_layout[text]
end

---@param stand_ins table<vl.Mesh, vl.Mesh> For each of the subject's meshes.
function Stage:show(stand_ins)
  for _, use in ipairs(self.uses) do
    local mesh = stand_ins[use.mesh]
    if self.materials then
      use.node:change { mesh = mesh, program = vl.programs.lit, material = self.materials[use.mesh] }
    else
      use.node:change { mesh = mesh, program = self:adapt(use.program, mesh.layout) }
    end
  end
end

---Moves the camera round its target. View 1 is where it began; even views look from the other side of the horizon.
---@param view integer
---@param count integer
function Stage:look(view, count)
  local target, turn = vl.camera.target, 2 * math.pi * (view - 1) / count
  local x, y, z = self.eye.x - target.x, self.eye.y - target.y, self.eye.z - target.z
  x, z = x * math.cos(turn) + z * math.sin(turn), z * math.cos(turn) - x * math.sin(turn)
  vl.camera:set { position = { target.x + x, target.y + (view % 2 == 0 and -y or y), target.z + z } }
  if self.materials then
    vl.camera:frame(nil, self.aspect)
  end
end

return Stage
