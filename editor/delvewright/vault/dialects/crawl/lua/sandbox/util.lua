-- The game's helpers for lists and for random picks.

local USUAL_WEIGHT = 10

return function(run)
  local util = run.namespace("util", {})

  -- Returns the index of one entry of the list, picked by weight; or nil, if none has any.
  local function weighted(list, weight_of)
    local weights, total = {}, 0
    for n, entry in ipairs(list) do
      weights[n] = math.max(0, run.whole(weight_of(entry)))
      total = total + weights[n]
    end
    local left = run.below(total)
    for n, weight in ipairs(weights) do
      if left < weight then return n end
      left = left - weight
    end
  end

  function util.random_from(list) return list[1 + run.below(#list)] end
  function util.random_range_real(low, high) return low + (high - low) * run.real() end

  function util.random_weighted_from(by, list)
    return list[weighted(list, function(entry)
      if type(by) == "function" then return by(entry) or USUAL_WEIGHT end
      return entry[by] or USUAL_WEIGHT
    end)]
  end

  function util.random_choose_weighted(choices)
    local chosen = choices[weighted(choices, function(choice) return choice[2] end)]
    return chosen and chosen[1]
  end

  function util.random_subset(list, count)
    local pool, picked = table.move(list, 1, #list, 1, {}), {}
    for n = 1, math.min(count, #pool) do picked[n] = table.remove(pool, 1 + run.below(#pool)) end
    return picked
  end

  function util.join(separator, list) return table.concat(list, separator) end

  function util.append(list, ...)
    for _, more in ipairs({ ... }) do table.move(more, 1, #more, #list + 1, list) end
    return list
  end

  function util.catlist(...) return util.append({}, ...) end

  function util.foreach(list, work)
    for _, entry in ipairs(list) do work(entry) end
  end

  function util.filter(wanted, list)
    local kept = {}
    for _, entry in ipairs(list) do
      if wanted(entry) then kept[#kept + 1] = entry end
    end
    return kept
  end

  function util.contains(list, sought)
    return #util.filter(function(entry) return entry == sought end, list) > 0
  end

  local pairs_in_order = run.globals.pairs
  function util.keys(of)
    local keys = {}
    for key in pairs_in_order(of) do keys[#keys + 1] = key end
    return keys
  end

  function util.namespace(name) run.globals[name] = rawget(run.globals, name) or {} end
end
