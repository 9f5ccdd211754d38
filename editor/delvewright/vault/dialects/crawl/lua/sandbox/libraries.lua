-- The Lua libraries of the user's game. Each is run when a map first needs one of its names, since
-- every roll starts afresh and most need few.

return function(run, _, setup)
  local game, globals, loaded = setup.game, run.globals, {}
  local persist = run.dgn.persist
  local transp_loc, transp_dest_loc = globals.transp_loc, globals.transp_dest_loc

  local function require(library)
    -- The game's first libraries count on being loaded in one order.
    local first = game.first_loaders[library]
    if first and first ~= library then require(first) end
    if loaded[library] then return end
    loaded[library] = true
    local text = game.libraries[library] or error("the game has no file " .. run.text(library), 0)
    local finished, fault = run:quietly(run.execute, run, library, text, globals)
    if not finished then run:stop("unsupported", library .. " did not load: " .. tostring(fault)) end
    -- The trace needs the sandbox's own versions of these.
    run.dgn.persist, globals.transp_loc, globals.transp_dest_loc = persist, transp_loc, transp_dest_loc
  end

  function run.find(name, holder, key)
    if holder == globals and game.tables[name] then return run.namespace(name, {}) end
    if game.definers[name] and not loaded[game.definers[name]] then
      require(game.definers[name])
      if rawget(holder, key) ~= nil then return rawget(holder, key) end
    end
    if game.functions[name] then return run.unknown_function(name) end
    run:emit_once("missed", name)
  end

  -- The game gives a map every function of `dgn` under its bare name.
  setmetatable(run.map, {
    __index = function(_, name)
      if rawget(globals, name) ~= nil then return rawget(globals, name) end
      local in_dgn = type(name) == "string" and "dgn." .. name
      if game.functions[in_dgn] or game.definers[in_dgn] then return run.unknown_function(name) end
      return globals[name]
    end,
  })

  globals.crawl_require, globals.require = require, require
  require("dlua/util.lua")
end
