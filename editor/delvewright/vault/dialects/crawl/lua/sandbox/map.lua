-- The functions that stand for directives. Each call is written to the trace, to be rolled
-- outside by the same code as a directive.

local CHANGE_GLYPHS = { SUBST = true, NSUBST = true, SHUFFLE = true, CLEAR = true, SUBVAULT = true }
local WORDS = {
  "SUBST", "NSUBST", "SHUFFLE", "CLEAR", "SUBVAULT", "KFEAT", "KMONS", "KITEM", "MONS", "ITEM",
  "KMASK", "KPROP", "MARKER", "COLOUR", "TILE", "FTILE", "RTILE", "FHEIGHT",
  "TAGS", "ORIENT", "DEPTH", "PLACE", "WEIGHT",
}
local CAN_BE_ASKED = { TAGS = true, ORIENT = true, DEPTH = true, PLACE = true }
-- These name things, colour the level, or say how often the map is picked.
local HARMLESS = {
  "desc", "order", "welcome", "set_feature_name", "lfloorcol", "lrockcol", "lfloortile",
  "lrocktile", "floor_colour", "rock_colour", "chance", "depth_chance",
}
local HOOKS = {
  pre_main = "pre_main", main = "post_main", post_main = "post_main", place = "post_place",
  post_place = "post_place", pre_epilogue = "pre_epilogue", epilogue = "post_epilogue",
  post_epilogue = "post_epilogue",
}

local function nothing() end

return function(run, job)
  local map, tags, hooks = run.map, {}, {}
  setmetatable(map, { __index = run.globals })
  map._G = map

  local function takes(word, text)
    for tag in string.gmatch(word == "TAGS" and text or "", "%S+") do tags[tag] = true end
    return run:before_step(CHANGE_GLYPHS[word])
  end

  function run.directive(line, word, text)
    if takes(word, text) then run:emit("directive", line) end
  end

  local function call(word, value)
    local text = run.text(value)
    -- An unknown's name may stand for a monster, but would be misread as glyphs.
    if not (CHANGE_GLYPHS[word] and run.is_unknown(text)) and takes(word, text) then
      run:emit("call", word, text, CHANGE_GLYPHS[word] and select(3, run:position()) or 0)
    end
  end

  for _, word in ipairs(WORDS) do
    map[string.lower(word)] = function(...)
      -- To the game, nil undoes the earlier calls, and no argument at all may be a question.
      local count = select("#", ...)
      if count > 0 and ... == nil or count == 0 and CAN_BE_ASKED[word] then
        run:stop("unsupported", string.lower(word) .. " is given no text")
      end
      for n, value in ipairs({ ... }) do
        if n == 1 or CHANGE_GLYPHS[word] or word == "DEPTH" then call(word, value) end
      end
    end
  end
  for _, name in ipairs(HARMLESS) do map[name] = nothing end

  function map.weight(weight) call("WEIGHT", run.whole(weight)) end
  function map.depth_weight(where, weight) call("WEIGHT", run.whole(weight) .. " (" .. where .. ")") end
  function map.name() return job.name end
  function map.is_validating() return false end

  function map.has_tag(wanted)
    for tag in string.gmatch(wanted, "%S+") do
      if not tags[tag] then return false end
    end
    return true
  end

  function map.lua_marker(glyphs, marker)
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
