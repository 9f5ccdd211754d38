-- Names that nobody here defines. Each is reported, and a stand-in takes the place of its value,
-- so that the rest of the map still runs.
--
-- An undefined global has to read as nil, since maps test for that. So it is nil itself that is
-- made callable and indexable, and the name is found from the globals that were last missed.

local names = setmetatable({}, { __mode = "k" })
local MARK = "\1"

return function(run)
  local StandIn, missed, last_missed, last_line = { __metatable = false }, {}, nil, nil

  local function stand_in(name, is_result)
    local value = setmetatable({}, StandIn)
    names[value] = { name = name, is_result = is_result }
    return value
  end

  local function called(name)
    run:emit_once("unknown call", name)
    return stand_in(name, true)
  end

  function run.unknown_value(name)
    run:emit_once("unknown value", name)
    return stand_in(name, false)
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

  -- Calling a result gives nil, and so does numbering it, or loops over it would never end.
  function StandIn.__call(value)
    if not names[value].is_result then return called(names[value].name) end
  end
  function StandIn.__index(value, key)
    if type(key) ~= "string" then return nil end
    if names[value].is_result then return function() return value end end
    return run.unknown_value(names[value].name .. "." .. key)
  end
  function StandIn.__concat(left, right) return run.text(left) .. run.text(right) end
  function StandIn.__lt() return false end
  StandIn.__le = StandIn.__lt
  for _, operation in ipairs({ "add", "sub", "mul", "div", "idiv", "mod", "pow", "unm" }) do
    StandIn["__" .. operation] = function(left, right) return names[left] and left or right end
  end

  -- Makes one of the game's tables, of which only a part is written here.
  function run.namespace(name, members)
    run.globals[name] = setmetatable(members, {
      __index = function(_, key)
        if type(key) == "string" then return run.unknown_value(name .. "." .. key) end
      end,
    })
    return members
  end

  setmetatable(run.globals, {
    __index = function(_, name)
      if type(name) ~= "string" then return nil end
      missed[name], last_missed, last_line = true, name, select(2, run:position())
      run:emit_once("missed", name)
    end,
  })

  local function just_missed()
    if last_missed and last_line == select(2, run:position()) then return last_missed end
    error("attempt to index a nil value", 0)
  end

  debug.setmetatable(nil, {
    __metatable = false,
    __call = function()
      local callee = debug.getinfo(1, "n")
      if missed[callee.name] or callee.namewhat == "field" or callee.namewhat == "method" then
        return called(callee.name)
      end
      return called(last_missed or error("attempt to call a nil value", 0))
    end,
    __index = function(_, key)
      return run.unknown_value(just_missed() .. "." .. (type(key) == "string" and key or "?"))
    end,
    __newindex = function() run.unknown_value(just_missed()) end,
  })
end
