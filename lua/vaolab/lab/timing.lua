-- Times rivals fairly on a noisy machine, and says when a difference is more than the noise.
local timing = {}

---How often a verdict may be wrong by chance.
local RISK = 0.002

---@class vaolab.Timing
---@field median_ms number
---@field low_ms number The first quartile.
---@field high_ms number The third.
---@field ratio number To the first rival: the median over the rounds.
---@field verdict "faster"|"slower"|"within noise"

---@param sorted number[]
---@param fraction number
---@return number
local function quantile(sorted, fraction)
  local place = 1 + (#sorted - 1) * fraction
  local below, above = sorted[math.floor(place)], sorted[math.ceil(place)]
  return below + (above - below) * (place % 1)
end

---The sign test: whether a fair coin would seldom lose as few as `losses` of `rounds` tosses.
---@param losses integer
---@param rounds integer
---@return boolean
local function is_decisive(losses, rounds)
  -- In logarithms, since 2^-rounds underflows in a long run.
  local chance, term = 0, -rounds * math.log(2)
  for count = 0, losses do
    chance, term = chance + math.exp(term), term + math.log((rounds - count) / (count + 1))
  end
  return 2 * chance <= RISK
end

---@param samples number[] One for each round.
---@param baseline number[] From the same rounds.
---@return vaolab.Timing
function timing.summarise(samples, baseline)
  local sorted, ratios, wins, losses = {}, {}, 0, 0
  for i, sample in ipairs(samples) do
    sorted[i], ratios[i] = sample, sample / baseline[i]
    wins, losses = wins + (sample < baseline[i] and 1 or 0), losses + (sample > baseline[i] and 1 or 0)
  end
  table.sort(sorted)
  table.sort(ratios)
  local decisive = is_decisive(math.min(wins, losses), wins + losses)
  return {
    median_ms = quantile(sorted, 0.5),
    low_ms = quantile(sorted, 0.25),
    high_ms = quantile(sorted, 0.75),
    ratio = quantile(ratios, 0.5),
    verdict = not decisive and "within noise" or wins > losses and "faster" or "slower",
  }
end

---Each round measures every rival once, starting from a different one, so that drift hits them all alike.
---@generic T
---@param rivals T[] The first is the baseline.
---@param rounds integer
---@param measure fun(rival: T): number In milliseconds.
---@return vaolab.Timing[]
function timing.race(rivals, rounds, measure)
  local samples, results = {}, {}
  for round = 1, rounds do
    for turn = 1, #rivals do
      local i = (round + turn) % #rivals + 1
      samples[i] = samples[i] or {}
      samples[i][round] = measure(rivals[i])
    end
  end
  for i = 1, #rivals do
    results[i] = timing.summarise(samples[i], samples[1])
  end
  return results
end

return timing
