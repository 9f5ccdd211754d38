-- Names that the sandbox does not define. Each is reported, and a stand-in takes the place of its
-- value, so that the rest of the map still runs.
--
-- With a game, only what its program really has gets a stand-in, and any other name is nil, as
-- in the game. With no game, any name may be right. Yet an undefined global has to read as nil,
-- since maps test for that. So it is nil itself that is then made callable and indexable, and the
-- name is found from the globals that were last missed.

local names = setmetatable({}, { __mode = "k" })
local MARK = "\1"

return function(run, _, setup)
  local StandIn, missed, last_missed, last_line = { __metatable = false }, {}, nil, nil
  run.unknowns_met = 0

  local function stand_in(name, is_result)
    local value = setmetatable({}, StandIn)
    names[value] = { name = name, is_result = is_result }
    return value
  end

  local function report(kind, name)
    run.unknowns_met = run.unknowns_met + 1
    -- A game's preludes prepare much that most of their maps never use.
    if setup.game and run.is_in_prelude then return end
    run:emit_once(kind, name)
    if run.is_judging then run:emit_once("blind", name) end
  end

  -- Only the map's own functions and those of `dgn` can change squares unasked, and those that do
  -- take a table of options. Any other function has to be handed the map.
  local function may_change_squares(name, ...)
    local is_the_maps = not string.find(name, ".", 1, true) or string.find(name, "^dgn%.")
    for n = 1, select("#", ...) do
      local argument = select(n, ...)
      local is_complex = type(argument) == "table" or type(argument) == "function"
      if rawequal(argument, run.map) or is_the_maps and is_complex then return true end
    end
    return false
  end

  local function called(name, ...)
    report("unknown call", name)
    if not run.is_in_prelude and may_change_squares(name, ...) then run:emit_once("blind", name) end
    return stand_in(name, true)
  end

  function run.unknown_value(name)
    report("unknown value", name)
    return stand_in(name, false)
  end

  function run.unknown_function(name)
    return function(...) return called(name, ...) end
  end

  function run.is_unknown(value)
    return names[value] ~= nil or type(value) == "string" and string.find(value, MARK, 1, true) ~= nil
  end

  -- Returns a string or a number as text, and a stand-in as its name.
  function run.text(value)
    if names[value] then return MARK .. names[value].name end
    if type(value) == "string" or type(value) == "number" then return value .. "" end
    error("expected a string, and got " .. type(value), 0)
  end

  -- Reports the use of a stand-in, or of text that was made from one. Returns its name.
  function run.report_use(value)
    local name = string.match(run.text(value), MARK .. "([%w_.]*)")
    report("unknown value", names[value] and names[value].name or name)
    return name
  end

  -- Reports that a stand-in has decided something about the squares.
  function run.lose_sight(value) run:emit_once("blind", run.report_use(value)) end

  -- Calling a result gives nil, and so does numbering it, or loops over it would never end.
  function StandIn.__call(value, ...)
    if not names[value].is_result then return called(names[value].name, ...) end
  end
  function StandIn.__index(value, key)
    if type(key) ~= "string" then return nil end
    if names[value].is_result then return function() return value end end
    return run.unknown_value(names[value].name .. "." .. key)
  end
  function StandIn.__concat(left, right) return run.text(left) .. " " .. run.text(right) end
  function StandIn.__lt() return false end
  StandIn.__le = StandIn.__lt
  for _, operation in ipairs({ "add", "sub", "mul", "div", "idiv", "mod", "pow", "unm" }) do
    StandIn["__" .. operation] = function(left, right) return names[left] and left or right end
  end

  -- Returns the value of a name that the sandbox lacks. With a game, libraries.lua replaces this.
  function run.find(name, holder)
    if holder ~= run.globals then return run.unknown_value(name) end
    missed[name], last_missed, last_line = true, name, select(2, run:position())
    run:emit_once("missed", name)
  end

  -- Makes one of the game's tables, of which only a part is written here.
  function run.namespace(name, members)
    run.globals[name] = setmetatable(members, {
      __index = function(_, key)
        if type(key) == "string" then return run.find(name .. "." .. key, members, key) end
      end,
    })
    return members
  end

  setmetatable(run.globals, {
    __index = function(_, name)
      if type(name) == "string" then return run.find(name, run.globals, name) end
    end,
  })

  if setup.game then return end

  local function just_missed()
    if last_missed and last_line == select(2, run:position()) then return last_missed end
    error("attempt to index a nil value", 0)
  end

  debug.setmetatable(nil, {
    __metatable = false,
    __call = function(_, ...)
      local callee = debug.getinfo(1, "n")
      if missed[callee.name] or callee.namewhat == "field" or callee.namewhat == "method" then
        return called(callee.name, ...)
      end
      return called(last_missed or error("attempt to call a nil value", 0), ...)
    end,
    __index = function(_, key)
      return run.unknown_value(just_missed() .. "." .. (type(key) == "string" and key or "?"))
    end,
    __newindex = function() run.unknown_value(just_missed()) end,
  })
end
