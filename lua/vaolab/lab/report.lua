-- How compare, fit and export spell their numbers.
local report = {}

local UNITS = { degrees = "°", diagonal = " of diagonal", absolute = "" }

---@param value number
---@param unit? vl.ErrorUnit
---@return string
function report.error(value, unit)
  return ("%.3g"):format(value) .. (unit and value ~= 0 and UNITS[unit] or "")
end

---An attribute as in the short form, without its name.
---@param attribute vl.Attribute
---@return string
function report.format(attribute)
  local encoding = attribute.encoding and ":" .. attribute.encoding or ""
  return attribute.format .. encoding .. (attribute.clamp and ":clamp" or "")
end

---@param picture vaolab.PictureDifference
---@return string
function report.psnr(picture)
  return picture.identical and "identical" or ("%.1f dB"):format(picture.psnr)
end

---@param count integer
---@param one string
---@param many? string
---@return string
function report.count(count, one, many)
  return ("%d %s"):format(count, count == 1 and one or many or one .. "s")
end

---Such as "2930 vertices in 1 mesh".
---@param vertices integer
---@param meshes integer
---@return string
function report.size(vertices, meshes)
  return report.count(vertices, "vertex", "vertices") .. " in " .. report.count(meshes, "mesh", "meshes")
end

return report
