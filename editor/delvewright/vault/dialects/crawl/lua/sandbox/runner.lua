-- Runs one map once, in globals that are made for that run and then dropped.
-- Only strings and numbers come in, and one string goes out: the trace, which trace.py reads.
-- A map can change its own `string`, so no file here calls a method on a string.
-- These files run under Lua 5.1 and 5.4, whichever the user's game has.

local parts, setup, draw = ...
local caps = setup.caps
local INSTRUCTIONS_A_TICK = 10000
local DEEPEST_FRAME = 60
local BUILDERS = { "unknown", "standard", "dice", "world", "player", "grid", "map" }
-- With no game, a few helpers of our own stand in for its libraries.
for _, name in ipairs(setup.game and { "libraries" } or { "util", "decor", "markers" }) do
  table.insert(BUILDERS, name)
end

-- Each run calls the one compiled function with its own globals.
local compiled = {}

local function without_position(message)
  return (string.gsub(message, "^[^\n]-:%d+: ", "", 1))
end

local function compile(name, text)
  compiled[name] = compiled[name] or {}
  local chunk, message = compiled[name][text], nil
  if not chunk then
    -- What is put before the text also keeps it from being taken for bytecode.
    chunk, message = (loadstring or load)("local _ENV = ...; " .. text, "@" .. name)
    compiled[name][text] = chunk
  end
  return chunk, message
end

local Run = {}
Run.__index = Run

-- Ends the run. The map's own pcall cannot catch this.
function Run:stop(kind, message)
  self.stopped = self.stopped or { kind, message or "" }
  error("stopped", 0)
end

function Run:emit(...)
  local fields = { ... }
  for n, field in ipairs(fields) do
    if type(field) == "string" then
      if #field > caps.text then self:stop("cap", "output") end
      fields[n] = string.gsub(field, "%c", " ")
    end
  end
  local record = table.concat(fields, "\t")
  self.written = self.written + #record
  if #self.trace >= caps.records or self.written > caps.trace then self:stop("cap", "output") end
  self.trace[#self.trace + 1] = record
end

function Run:emit_once(kind, text)
  if self.is_quiet and kind ~= "missed" then return end
  if not self.noted[kind .. text] then
    self.noted[kind .. text] = true
    self:emit(kind, text)
  end
end

-- Does work that is no part of the roll: it leaves no record, and all its dice come up lowest.
function Run:quietly(work, ...)
  local was_quiet = self.is_quiet
  self.is_quiet = true
  local finished, fault = pcall(work, ...)
  self.is_quiet = was_quiet
  if self.stopped then self:stop() end
  return finished, fault
end

-- Returns the innermost place in the user's Lua, and the line of the map that led there.
function Run:position()
  local file, line
  for level = 2, DEEPEST_FRAME do
    local frame = debug.getinfo(level, "Sl")
    if not frame then break end
    local name = string.match(frame.source, "^@(.*)")
    if name and not file then file, line = name, frame.currentline end
    if name == "map" then return file, line, frame.currentline end
  end
  return file or "map", line or 0, 0
end

function Run:execute(name, text, globals, ...)
  local chunk, message = compile(name, text or "")
  if not chunk then error(message, 0) end
  if setfenv then setfenv(chunk, globals) end
  return chunk(globals, ...)
end

local function furnish(run, job)
  run.trace, run.noted, run.globals, run.written = {}, {}, {}, 0
  run.stopped, run.is_quiet = false, false
  for _, name in ipairs(BUILDERS) do parts[name](run, job, setup, draw) end
end

local function play(run, job)
  furnish(run, job)
  getmetatable("").__index = run.globals.string
  for _, prelude in ipairs(job.preludes) do
    run:reseed(prelude.seed)
    run.is_in_prelude = true
    run:execute(prelude.name, prelude.text, run.globals)
    run.is_in_prelude = false
  end
  run:reseed(0)
  local function block(kind) return run:execute("map", job.blocks[kind], run.map, run.directive) end
  if job.purpose == "veto" then
    if block("veto") then run:emit("vetoed") end
    return
  end
  block("prelude")
  run:fire("pre_main")
  block("main")
  run:fire("post_main")
  run.is_judging = true
  if job.blocks.validate and not block("validate") then run:emit("invalid") end
  run:place()
  if job.purpose ~= "load" then run:fire("post_place") end
  run:fire("pre_epilogue")
  block("epilogue")
  run:fire("post_epilogue")
end

-- A run depends on its seed only through its draws. So the seeds of one job share a tree of the
-- draws made so far, and a seed that follows it to a leaf need not run.
local function recall(job)
  local node = job.tree
  while node and not node.trace do
    node = node[draw(node.stream, node.count, node.limit)]
  end
  return node and node.trace
end

local function remember(job, run, trace)
  local parent, branch = job, "tree"
  for _, made in ipairs(run.draws) do
    parent[branch] = parent[branch] or made
    parent, branch = parent[branch], made.result
  end
  parent[branch] = { trace = trace }
end

-- Returns the trace, and the instructions spent.
local function roll(job, grids)
  local known = #grids == 0 and recall(job)
  if known then return known, 0 end
  local run = setmetatable({ grids = grids }, Run)
  run.draws = #grids == 0 and {}
  local spent, file, line, map_line = 0, "map", 0, 0
  debug.sethook(function()
    spent = spent + INSTRUCTIONS_A_TICK
    if spent > caps.instructions then run:stop("cap", "instructions") end
  end, "", INSTRUCTIONS_A_TICK)
  local finished, fault = xpcall(function() play(run, job) end, function(thrown)
    file, line, map_line = run:position()
    return thrown
  end)
  debug.sethook()
  debug.setmetatable(nil, nil)
  getmetatable("").__index = string
  if not finished or run.stopped then
    local ending = run.stopped
      or fault == "not enough memory" and { "cap", "memory" }
      or { "error", type(fault) == "string" and string.sub(fault, 1, 600) or "it raised an error" }
    local message = string.gsub(without_position(ending[2]), "%c", " ")
    local fields = { ending[1], message, string.gsub(file, "%c", " "), line, map_line }
    run.trace[#run.trace + 1] = table.concat(fields, "\t")
  end
  local trace = table.concat(run.trace, "\n")
  if run.draws then remember(job, run, trace) end
  return trace, spent
end

local function syntax_error(text)
  return (select(2, compile("map", text)))
end

-- Returns the names that a map may call, as far as the sandbox itself gives them.
local function names(job)
  local run, found = setmetatable({}, Run), {}
  furnish(run, job)
  debug.setmetatable(nil, nil)
  for name in next, run.map do found[#found + 1] = name end
  for name, value in next, run.globals do
    found[#found + 1] = name
    for member in next, type(value) == "table" and name ~= "_G" and value or {} do
      found[#found + 1] = name .. "." .. member
    end
  end
  return table.concat(found, " ")
end

return roll, syntax_error, names
