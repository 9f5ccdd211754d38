-- Every random number that a map can ask for, from one SplitMix64 stream of the roll's seed.

local FRACTIONS = 2 ^ 53
-- A run of more draws is unlikely to come again, and is not remembered.
local LONGEST_PATH = 32

return function(run, job, _, draw)
  local stream, count, crawl = 0, 0, run.namespace("crawl", {})
  run.crawl = crawl

  -- Each prelude has its own stream, so opening another file changes no roll.
  function run:reseed(own) stream, count = own, 0 end

  local function whole(number)
    if run.is_unknown(number) then
      run.lose_sight(number)
      return 1
    end
    local value = tonumber(number) or error("expected a number, and got " .. type(number), 0)
    if not (math.abs(value) <= FRACTIONS) then error("the number is too large", 0) end
    return value < 0 and math.ceil(value) or math.floor(value)
  end

  local function below(limit)
    limit = whole(limit)
    if limit <= 1 or run.is_quiet then return 0 end
    run:emit_once("asked", "dice")
    -- Two levels that throw other dice may differ, though a few seeds do not show it.
    if job.purpose == "probe" then run:emit_once("die", math.min(limit, 1000)) end
    count = count + 1
    local result = draw(stream, count, limit)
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
    return math.floor(sum / rolls)
  end

  local function between(low, high, rolls)
    low, high = whole(low), whole(high)
    if low > high then run:stop("unsound", "the range " .. low .. " to " .. high .. " is empty") end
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
    if parts == 0 then error("it divides by 0", 0) end
    return math.floor(amount / parts) + (below(parts) < amount % parts and 1 or 0)
  end

  function crawl.random_element(choices)
    local chosen, total = nil, 0
    for key, value in run.globals.pairs(choices) do
      local is_listed = type(key) == "number"
      local weight = is_listed and 1 or tonumber(value) or 1
      total = total + weight
      if weight > 0 and below(total) < weight then chosen = is_listed and value or key end
    end
    return chosen
  end

  function run.globals.math.random(first, last)
    if first == nil then return real() end
    if last == nil then return between(1, first) end
    return between(first, last)
  end
end
