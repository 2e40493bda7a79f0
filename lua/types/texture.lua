---@meta

---@class vl
local vl = {}

---@class vl.ImageDescription
---@field width? integer
---@field height? integer
---@field channels? integer 1 to 4; 4 by default.
---@field floats? boolean 32-bit floats rather than bytes.
---@field bytes? string Rows from the top, with no padding.

---@class vl.ImageDifference
---@field pixels integer How many differ by more than the tolerance.
---@field worst integer The largest difference in a channel, 0 to 255.
---@field psnr number In decibels; `math.huge` for equal colours.

---Pixels on the CPU. They never change.
---@class vl.Image: vl.Resource
---@field width integer
---@field height integer
---@field channels integer
local Image = {}

---@param source string|vl.ImageDescription A PNG, JPEG, TGA, BMP or HDR file, or pixels.
---@return vl.Image
function vl.image(source) end

---One number for each channel: 0 to 255, or floats.
---@param x integer From 0, at the left.
---@param y integer From 0, at the top.
---@return number ...
function Image:pixel(x, y) end

---@return string
function Image:bytes() end

---Writes a PNG, whole or not at all.
---@param path string
function Image:save(path) end

---@param other vl.Image
---@param tolerance? integer
---@return vl.ImageDifference
function Image:compare(other, tolerance) end

---@alias vl.Wrap "repeat"|"clamp"|"mirror"

---@class vl.Sampling
---@field filter? "linear"|"nearest"
---@field wrap? vl.Wrap|vl.Wrap[] One for both directions, or u and v.

---@class vl.TextureDescription: vl.ImageDescription, vl.Sampling
---@field [1]? string The same as `path`.
---@field path? string
---@field image? vl.Image
---@field faces? (string|vl.Image)[] A cube: +X, -X, +Y, -Y, +Z, -Z.
---@field flip? boolean Put UV (0, 0) at the bottom left, as most OpenGL tutorials do. Off by default.
---@field srgb? boolean Turn the bytes into linear values when sampling. Off by default.
---@field mipmaps? boolean On by default, unless the filter is "nearest".

---@class vl.Texture: vl.Resource
---@field width integer
---@field height integer

---@param source string|vl.Image|vl.TextureDescription
---@return vl.Texture
function vl.texture(source) end

---@alias vl.ColorFormat "rgba8"|"rgba16f"|"rgba32f"|"r16f"|"r32f"

---@class vl.TargetDescription: vl.Sampling
---@field width? integer By default it follows the picture's.
---@field height? integer
---@field scale? number Of the picture's size.
---@field color? vl.ColorFormat|vl.ColorFormat[]|false "rgba8" by default.
---@field depth? boolean On by default.
---@field samples? integer

---Something to draw into. As in GL, its textures have UV (0, 0) at the bottom left of what was drawn.
---@class vl.Target: vl.Resource
---@field width integer
---@field height integer
---@field color? vl.Texture The first of `colors`.
---@field colors vl.Texture[]
---@field depth? vl.Texture
local Target = {}

---@param description? vl.TargetDescription
---@return vl.Target
function vl.target(description) end

---What was last drawn into it.
---@param attachment? integer|"depth" The first by default.
---@return vl.Image
function Target:read(attachment) end

---@class vl.PassDescription
---@field target? vl.Target By default the picture.
---@field scene? vl.Scene
---@field camera? vl.Camera
---@field program? vl.Program Replaces every node's.
---@field fragment? string In place of a scene: this shader covers the target, and gets `in vec2 uv`.
---@field fragment_source? string
---@field values? vl.Values They override the programs', and the nodes' override them.
---@field clear? boolean|"depth"|number[] By default the depth is cleared, and the colour to the background.
---@field enabled? boolean

---Passes are drawn in the order of making, until released. If none draws to the picture, `vl.scene` is drawn last.
---@class vl.Pass: vl.Resource
---@field enabled boolean You may set it.
local Pass = {}

---@param description vl.PassDescription
---@return vl.Pass
function vl.pass(description) end

---@param name string
---@param value vl.Value|number
---@param ... number Further numbers of a vector.
function Pass:set(name, value, ...) end
