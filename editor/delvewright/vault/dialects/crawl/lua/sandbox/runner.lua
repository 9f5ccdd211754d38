-- Runs one map once, in globals that are made for that run and then dropped.
-- Only strings and numbers come in, and one string goes out: the trace, which trace.py reads.
-- A map can change its own `string`, so no file here calls a method on a string.

local parts, caps, branches = ...
local INSTRUCTIONS_A_TICK = 10000
local DEEPEST_FRAME = 60
local BUILDERS = { "unknown", "standard", "dice", "world", "util", "grid", "map", "decor" }

-- Each run calls the one compiled function with its own globals.
local compiled = {}

local function without_position(message)
  return (string.gsub(message, "^[^\n]-:%d+: ", "", 1))
end

local function compile(name, text)
  compiled[name] = compiled[name] or {}
  local chunk, message = compiled[name][text], nil
  if not chunk then
    chunk, message = load("local _ENV = ...; " .. text, "@" .. name, "t", {})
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
  if not self.noted[kind .. text] then
    self.noted[kind .. text] = true
    self:emit(kind, text)
  end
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
  return chunk(globals, ...)
end

local function play(run, job)
  for _, name in ipairs(BUILDERS) do parts[name](run, job) end
  getmetatable("").__index = run.globals.string
  for _, prelude in ipairs(job.preludes) do
    run:reseed(prelude.seed)
    run:execute(prelude.name, prelude.text, run.globals)
  end
  run:reseed(0)
  local function block(kind) return run:execute("map", job.blocks[kind], run.map, run.directive) end
  block("prelude")
  run:fire("pre_main")
  block("main")
  run:fire("post_main")
  if job.blocks.validate and not block("validate") then run:emit("invalid") end
  run:place()
  run:fire("post_place")
  run:fire("pre_epilogue")
  block("epilogue")
  run:fire("post_epilogue")
end

-- A run depends on its seed only through its draws. So the seeds of one job share a tree of the
-- draws made so far, and a seed that follows it to a leaf need not run.
local function recall(job, seed)
  local node = job.tree
  while node and not node.trace do
    node = node[job.draw(seed, node.stream, node.count, node.limit)]
  end
  return node and node.trace
end

local function remember(job, run, trace)
  local parent, branch = job, "tree"
  for _, draw in ipairs(run.draws) do
    parent[branch] = parent[branch] or draw
    parent, branch = parent[branch], draw.result
  end
  parent[branch], job.draw = { trace = trace }, run.draw
end

-- Returns the trace, and the instructions spent.
local function roll(job, seed, grids)
  local known = #grids == 0 and recall(job, seed)
  if known then return known, 0 end
  local run = setmetatable({ seed = seed, grids = grids, branches = branches, written = 0 }, Run)
  run.trace, run.noted, run.globals, run.stopped = {}, {}, {}, false
  run.draws = #grids == 0 and {}
  local spent, file, line, map_line = 0, "map", 0, 0
  debug.sethook(function()
    spent = spent + INSTRUCTIONS_A_TICK
    if spent > caps.instructions then run:stop("cap", "instructions") end
  end, "", INSTRUCTIONS_A_TICK)
  local finished, fault = xpcall(play, function(thrown)
    file, line, map_line = run:position()
    return thrown
  end, run, job)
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

return roll, syntax_error
