---The format that holds one attribute of several meshes: float32, but integers stay integers for their shaders.
---@param attributes vl.Attribute[]
---@return string
local function plain_format(attributes)
  local widest, bits, all_integers = attributes[1], { u = 0, s = 0 }, true
  for _, each in ipairs(attributes) do
    widest = each.values > widest.values and each or widest
    local sign = each.format:match "^([us])int"
    if sign then
      bits[sign] = math.max(bits[sign], 8 * each.size // each.values)
    else
      all_integers = false
    end
  end
  if widest.format:find "^mat" then
    return widest.format
  end
  local integer = bits.s == 0 and "uint" .. bits.u or "sint" .. math.min(math.max(bits.s, 2 * bits.u), 32)
  return (all_integers and integer or "float32") .. (widest.values > 1 and "x" .. widest.values or "")
end

return plain_format
