-- The part of Lua's own library that a map gets: nothing that reaches outside, and nothing that
-- differs from one run to the next.

local BASICS = {
  "assert", "error", "ipairs", "rawequal", "rawget", "rawlen", "rawset", "select", "tonumber",
  "type", "_VERSION",
}
local unpack = table.unpack or unpack
local WITHHELD = { dump = true, random = true, randomseed = true }
local KEY_RANKS = { number = 1, string = 2, boolean = 3 }

local function pack(...) return { n = select("#", ...), ... } end

local function copy(library)
  if not library then return nil end
  local own = {}
  for name, value in next, library do
    if not WITHHELD[name] then own[name] = value end
  end
  return own
end

local function comes_before(left, right)
  local kind, other = type(left), type(right)
  if kind ~= other then return (KEY_RANKS[kind] or 4) < (KEY_RANKS[other] or 4) end
  if kind == "boolean" then return right and not left end
  return KEY_RANKS[kind] ~= nil and left < right
end

local function has_address(value)
  return type(value) == "table" or type(value) == "function"
end

return function(run, _, setup)
  local globals = run.globals
  for _, name in ipairs(BASICS) do globals[name] = _G[name] end
  globals._G = globals
  globals.string, globals.table = copy(string), copy(table)
  globals.math, globals.utf8 = copy(math), copy(utf8)

  globals.unpack = _G.unpack
  globals.math.pow = setup.version == "5.1" and math.pow or nil

  -- A file that belongs to no game may be meant for Lua 5.1 or for 5.4.
  if not setup.game then
    globals.unpack, globals.table.getn = unpack, rawlen
    function globals.math.pow(base, exponent) return base ^ exponent end
  end

  -- Lua's own order of keys follows addresses, which change from process to process.
  local function ordered_keys(of)
    local keys, unordered = {}, 0
    for key in next, of do
      keys[#keys + 1] = key
      if has_address(key) then unordered = unordered + 1 end
    end
    if unordered > 1 then run:stop("unsupported", "keys that are tables have no fixed order") end
    table.sort(keys, comes_before)
    return keys
  end

  function globals.pairs(of)
    if type(of) ~= "table" then error("pairs needs a table, and got " .. type(of), 0) end
    local meta = debug.getmetatable(of)
    if meta and rawget(meta, "__pairs") then return pairs(of) end
    local keys, place = ordered_keys(of), 0
    return function()
      repeat place = place + 1 until keys[place] == nil or rawget(of, keys[place]) ~= nil
      if keys[place] ~= nil then return keys[place], rawget(of, keys[place]) end
    end, of, nil
  end

  function globals.next(of, previous)
    for _, key in ipairs(ordered_keys(of)) do
      if previous == nil or comes_before(previous, key) then return key, rawget(of, key) end
    end
    return nil
  end

  function globals.tostring(value)
    if run.is_unknown(value) then return run.text(value) end
    local text = tostring(value)
    return has_address(value) and string.gsub(text, ": 0?x?%x+$", "") or text
  end

  function globals.string.format(format, ...)
    if string.find(string.gsub(format, "%%%%", ""), "%%[-%d]*p") then error("%p is withheld", 0) end
    local values = pack(...)
    for n = 1, values.n do
      if has_address(values[n]) then values[n] = globals.tostring(values[n]) end
    end
    return string.format(format, unpack(values, 1, values.n))
  end

  -- The metatable of strings is shared with every later run.
  function globals.getmetatable(value)
    if type(value) == "table" then return getmetatable(value) end
    return nil
  end

  -- A finalizer would run after the roll, with no cap, and a weak table follows the collector.
  function globals.setmetatable(value, meta)
    if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
      run:stop("unsupported", "__gc and __mode are withheld")
    end
    return setmetatable(value, meta)
  end

  local function unless_stopped(finished, ...)
    if not finished and ... == "not enough memory" then run:stop("cap", "memory") end
    if run.stopped then run:stop() end
    return finished, ...
  end

  function globals.pcall(...) return unless_stopped(pcall(...)) end

  function globals.xpcall(work, handler, ...)
    local results = pack(unless_stopped(pcall(work, ...)))
    if results[1] then return unpack(results, 1, results.n) end
    return false, handler(results[2])
  end
end
