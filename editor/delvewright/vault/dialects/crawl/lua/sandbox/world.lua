-- What a map asks about the game: where it is. It may also talk, and set triggers for play.

-- These speak to the player or the log, keep the score, or paint the level's walls and floor.
local HARMLESS = {
  crawl = {
    "mpr", "dpr", "stderr", "more", "clear_messages", "god_speaks", "take_note", "mark_milestone",
    "tutorial_msg", "tutorial_hint", "redraw_view", "set_max_runes",
  },
  dgn = { "change_floor_tile", "change_rock_tile", "change_floor_colour", "change_rock_colour" },
}
-- These only describe what a marker will do in play. The level is built without them.
local MARKERS = {
  "props_marker", "portal_desc", "fog_machine", "chained_fog_machine", "timed_marker", "timed_msg",
  "one_way_stair", "restrict_door", "lock_door", "hatch_name", "hatch_dest_name",
  "function_at_spot", "function_in_los", "message_at_spot",
}
local TRIGGER_CLASSES = { "TriggerableFunction", "DgnTriggerer" }

local function nothing() end
local function marker() return { add_triggerer = nothing } end

return function(run, job)
  local globals, crawl = run.globals, run.crawl
  local you, dgn = run.namespace("you", {}), run.namespace("dgn", { GXM = 80, GYM = 70 })
  run.dgn = dgn

  for space, names in pairs(HARMLESS) do
    for _, name in ipairs(names) do globals[space][name] = nothing end
  end
  for _, name in ipairs(MARKERS) do globals[name] = marker end
  for _, name in ipairs(TRIGGER_CLASSES) do run.namespace(name, { new = marker }) end
  run.namespace("Triggerable", { synchronized_markers = marker })
  run.namespace("colour", { add_colour = nothing })
  function globals.transp_loc(name) return { link = "transp_loc", name = name } end
  function globals.transp_dest_loc(name) return { link = "transp_dest_loc", name = name } end

  -- A library only defines functions, and a call of one that is missing is reported.
  globals.crawl_require, globals.print, globals.callback = nothing, nothing, {}

  local function here()
    run:emit_once("asked", "place")
    return job.place
  end

  local function is_called(branch, name)
    name = string.lower(run.text(name))
    return name == string.lower(branch.code) or name == string.lower(branch.title)
  end

  local function fact(name, field)
    for _, branch in ipairs(run.branches) do
      if is_called(branch, name) and branch[field] then return branch[field] end
    end
    return run.unknown_value("the " .. (field == "top" and "absolute depth" or field) .. " of " .. run.text(name))
  end

  local function level_name(code, depth)
    return fact(code, "depth") == 1 and code or code .. ":" .. depth
  end

  function you.branch() return here().code end
  function you.depth() return here().depth end
  function you.in_branch(name) return is_called(here(), name) end
  function you.absdepth() return fact(here().code, "top") + here().depth - 1 end
  function you.where() return level_name(here().code, here().depth) end
  function you.at_branch_bottom() return here().depth == fact(here().code, "depth") end
  function dgn.br_depth(name) return fact(name or here().code, "depth") end
  function dgn.max_bounds() return 80, 70 end
  function dgn.level_name(level) return level end
  function crawl.game_started() return true end

  local entrances = {}
  function dgn.br_entrance(name)
    local way = fact(name, "entrance")
    if run.is_unknown(way) then return way end
    local parent, first, last = way[1], way[2], way[3]
    entrances[way] = entrances[way] or level_name(parent, first + run.below(last - first + 1))
    return entrances[way]
  end

  -- What other maps of a game left here is not known, unless this one then sets it afresh.
  local kept = {}
  dgn.persist = setmetatable({}, {
    __index = function(_, key)
      if kept[key] == nil then run:emit_once("recalled", run.text(key)) end
      return kept[key]
    end,
    __newindex = function(_, key, value)
      kept[key] = value
      if value ~= nil then run:emit_once("stored", run.text(key)) end
    end,
  })
end
