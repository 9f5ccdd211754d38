-- The functions that stand for directives. Each call is written to the trace, to be rolled
-- outside by the same code as a directive.

local CHANGE_GLYPHS = { SUBST = true, NSUBST = true, SHUFFLE = true, CLEAR = true, SUBVAULT = true }
local WORDS = {
  "SUBST", "NSUBST", "SHUFFLE", "CLEAR", "SUBVAULT", "KFEAT", "KMONS", "KITEM", "MONS", "ITEM",
  "KMASK", "KPROP", "MARKER", "COLOUR", "TILE", "FTILE", "RTILE", "FHEIGHT",
  "TAGS", "ORIENT", "DEPTH", "PLACE", "LFLOORCOL", "LROCKCOL", "LFLOORTILE", "LROCKTILE",
}
local TAKE_SEVERAL = { DEPTH = true, COLOUR = true }
-- To the game, nil undoes the earlier calls of these.
local CAN_BE_CLEARED = {
  MONS = true, ITEM = true, TAGS = true, ORIENT = true, DEPTH = true, PLACE = true, MARKER = true,
}
-- An unknown in the value of one of these cannot change what the rules of the map look at.
local ONLY_FURNISH = {
  MONS = true, ITEM = true, KMONS = true, KITEM = true, COLOUR = true, TILE = true, FTILE = true,
  RTILE = true, WEIGHT = true, CHANCE = true,
}
local HARMLESS = {
  "desc", "order", "welcome", "floor_colour", "rock_colour", "set_random_mon_list",
}
local HOOKS = {
  pre_main = "pre_main", main = "post_main", post_main = "post_main", place = "post_place",
  post_place = "post_place", pre_epilogue = "pre_epilogue", epilogue = "post_epilogue",
  post_epilogue = "post_epilogue",
}

local function nothing() end

return function(run, job, setup)
  local map, tags, hooks = run.map, {}, {}
  setmetatable(map, { __index = run.globals })
  map._G = map

  local function takes(word, text)
    for tag in string.gmatch(word == "TAGS" and text or "", "%S+") do tags[tag] = true end
    return run:before_step(CHANGE_GLYPHS[word])
  end

  -- The game only complains of a marker that fails, and builds the level without it.
  local function try_marker(make)
    if not setup.game or job.purpose == "roll" then return end
    local unknowns = run.unknowns_met
    local finished, fault = run:quietly(make)
    if not finished and unknowns == run.unknowns_met and type(fault) == "string" then
      run:emit("bad marker", string.sub(fault, 1, 600), (select(3, run:position())))
    end
  end

  function run.directive(line, word, text, make_marker)
    if takes(word, text) then run:emit("directive", line) end
    if make_marker then try_marker(make_marker) end
  end

  -- Notes a value that the game would read, and where the map gave it.
  function run:pass(word, value)
    local kind = run.is_unknown(value) and "vague call" or "call"
    if not run.is_quiet then run:emit(kind, word, run.text(value), (select(3, run:position()))) end
  end

  local function call(word, value)
    local text = run.text(value)
    if run.is_unknown(text) then
      (ONLY_FURNISH[word] and run.report_use or run.lose_sight)(value)
      -- An unknown's name may stand for a monster, but would be misread as glyphs.
      if CHANGE_GLYPHS[word] then return end
    end
    if takes(word, text) then run:pass(word, text) end
  end

  local function tag_list()
    local list = {}
    for tag in run.globals.pairs(tags) do list[#list + 1] = tag end
    return table.concat(list, " ")
  end

  for _, word in ipairs(WORDS) do
    map[string.lower(word)] = function(...)
      local count, first = select("#", ...), ...
      if count == 0 and word == "TAGS" then return tag_list() end
      if count == 0 and (word == "MONS" or word == "ITEM") then return end
      if count == 0 and CAN_BE_CLEARED[word] or word == "MONS" and count > 1 and type(first) == "number" then
        run:stop("unsupported", string.lower(word) .. " is given no text")
      elseif first == nil and CAN_BE_CLEARED[word] then
        if word == "TAGS" then tags = {} end
        return run:emit("clear", word, (select(3, run:position())))
      end
      for n = 1, (CHANGE_GLYPHS[word] or TAKE_SEVERAL[word]) and math.max(1, count) or 1 do
        call(word, (select(n, ...)))
      end
    end
  end
  for _, name in ipairs(HARMLESS) do map[name] = nothing end
  for _, name in ipairs({ "set_feature_name", "set_border_fill_type" }) do
    map[name] = function(feature) run:pass(string.upper(name), feature) end
  end

  local function number(value) return run.is_unknown(value) and run.text(value) or run.whole(value) end

  function map.weight(weight) if weight ~= nil then call("WEIGHT", number(weight)) end end
  function map.chance(chance) if chance ~= nil then call("CHANCE", number(chance)) end end
  function map.depth_weight(where, weight) call("WEIGHT", number(weight) .. " (" .. where .. ")") end
  function map.depth_chance(where, chance) call("CHANCE", number(chance) .. " (" .. where .. ")") end
  function map.name() return job.name end
  function map.is_validating() return job.purpose == "load" end

  function map.tags_remove(...)
    for tag in string.gmatch(table.concat({ ... }, " "), "%S+") do tags[tag] = nil end
    run:emit("clear", "TAGS")
    call("TAGS", tag_list())
  end

  function map.has_tag(wanted)
    for tag in string.gmatch(wanted, "%S+") do
      if not tags[tag] then return false end
    end
    return true
  end

  function map.lua_marker(glyphs, marker)
    if type(marker) == "function" then
      try_marker(marker)
    elseif type(marker) ~= "table" then
      error("a marker is a table or a function, not " .. type(marker), 0)
    end
    local link = type(marker) == "table" and rawget(marker, "link")
    local made = link and link .. '("' .. marker.name .. '")' or "marker"
    call("MARKER", glyphs .. " = lua:" .. made)
  end

  function map.hook(name, work)
    local moment = HOOKS[name] or error("no hook is called " .. run.text(name), 0)
    hooks[#hooks + 1] = { moment = moment, work = work }
  end

  function run:fire(moment)
    for _, hook in ipairs(hooks) do
      if hook.moment == moment then hook.work() end
    end
  end
end
