-- Every random number that a map can ask for, from one SplitMix64 stream of the roll's seed.

local FRACTIONS = 1 << 53
-- A run of more draws is unlikely to come again, and is not remembered.
local LONGEST_PATH = 32

-- Returns one draw of one stream, as a number below the limit.
local function draw(seed, stream, count, limit)
  local z = (seed ~ stream) + count * 0x9E3779B97F4A7C15
  z = (z ~ (z >> 30)) * 0xBF58476D1CE4E5B9
  z = (z ~ (z >> 27)) * 0x94D049BB133111EB
  return math.floor(((z ~ (z >> 31)) >> 11) / FRACTIONS * limit)
end

return function(run)
  local stream, count, crawl = 0, 0, run.namespace("crawl", {})
  run.crawl, run.draw = crawl, draw

  -- Each prelude has its own stream, so opening another file changes no roll.
  function run:reseed(own) stream, count = own, 0 end

  local function whole(number)
    if run.is_unknown(number) then return 1 end
    local value = tonumber(number) or error("expected a number, and got " .. type(number), 0)
    return (math.tointeger(math.modf(value)) or error("the number is too large", 0))
  end

  local function below(limit)
    limit = whole(limit)
    if limit <= 1 then return 0 end
    run:emit_once("asked", "dice")
    count = count + 1
    local result = draw(run.seed, stream, count, limit)
    if run.draws then
      table.insert(run.draws, { stream = stream, count = count, limit = limit, result = result })
      if #run.draws > LONGEST_PATH then run.draws = false end
    end
    return result
  end

  local function real() return below(FRACTIONS) / FRACTIONS end

  local function average_below(limit, rolls)
    limit, rolls = whole(limit), math.max(1, whole(rolls))
    local sum = below(limit)
    for _ = 2, rolls do sum = sum + below(limit + 1) end
    return sum // rolls
  end

  local function between(low, high, rolls)
    low, high = whole(low), whole(high)
    if low > high then error("the range " .. low .. " to " .. high .. " is empty", 0) end
    return low + average_below(high - low + 1, rolls or 1)
  end

  run.whole, run.below, run.real = whole, below, real
  crawl.random2, crawl.random2avg, crawl.random_range = below, average_below, between
  crawl.random_real = real
  function crawl.coinflip() return below(2) == 0 end
  function crawl.one_chance_in(times) return below(times) == 0 end

  function crawl.x_chance_in_y(x, y)
    x, y = whole(x), whole(y)
    return x > 0 and (x >= y or below(y) < x)
  end

  function crawl.roll_dice(count, sides)
    if sides == nil then count, sides = 1, count end
    local sum = 0
    for _ = 1, whole(sides) > 0 and whole(count) or 0 do sum = sum + 1 + below(sides) end
    return sum
  end

  function crawl.div_rand_round(amount, parts)
    amount, parts = whole(amount), whole(parts)
    return amount // parts + (below(parts) < amount % parts and 1 or 0)
  end

  function run.globals.math.random(first, last)
    if first == nil then return real() end
    if last == nil then return between(1, first) end
    return between(first, last)
  end
end
