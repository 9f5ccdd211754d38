-- What a map asks about the game: where it is. It may also talk, and set triggers for play.

-- These speak to the player or the log, keep the score, or dress the level round the map.
local HARMLESS = {
  crawl = {
    "mpr", "dpr", "stderr", "more", "clear_messages", "god_speaks", "take_note", "mark_milestone",
    "tutorial_msg", "tutorial_hint", "redraw_view", "set_max_runes",
  },
  dgn = {
    "change_floor_tile", "change_rock_tile", "change_floor_colour", "change_rock_colour",
    "set_random_mon_list", "set_branch_epilogue",
  },
}

local function nothing() end

return function(run, job, setup)
  local globals, crawl = run.globals, run.crawl
  local you, dgn = run.namespace("you", {}), run.namespace("dgn", { GXM = 80, GYM = 70 })
  run.dgn = dgn

  for space, names in pairs(HARMLESS) do
    for _, name in ipairs(names) do globals[space][name] = nothing end
  end
  run.namespace("colour", { add_colour = nothing })
  function globals.transp_loc(name) return { link = "transp_loc", name = name } end
  function globals.transp_dest_loc(name) return { link = "transp_dest_loc", name = name } end
  globals.print = nothing

  local function branch_here()
    run:emit_once("asked", "branch")
    return job.place.code
  end

  local function depth_here()
    run:emit_once("asked", "depth")
    return job.place.depth
  end

  local function branch_called(name)
    name = string.lower(run.text(name))
    for _, branch in ipairs(setup.branches) do
      for _, field in ipairs({ "code", "title", "long_title" }) do
        if branch[field] and string.lower(branch[field]) == name then return branch end
      end
    end
  end

  local function fact(name, field)
    local branch = branch_called(name)
    if branch and branch[field] then return branch[field] end
    return run.unknown_value("the " .. (field == "top" and "absolute depth" or field) .. " of " .. run.text(name))
  end

  local function level_name(code, depth)
    return fact(code, "depth") == 1 and code or code .. ":" .. depth
  end

  function you.in_branch(name)
    local branch = branch_called(name)
    if branch then return branch.code == branch_here() end
    run:pass("IN_BRANCH", name)
    if string.find(run.text(name), " ") then return run.unknown_value("the branch " .. run.text(name)) end
    return string.lower(run.text(name)) == string.lower(branch_here())
  end

  you.branch, you.depth = branch_here, depth_here
  function you.absdepth() return fact(branch_here(), "top") + depth_here() - 1 end
  function you.where() return level_name(branch_here(), depth_here()) end
  function you.at_branch_bottom() return depth_here() == fact(branch_here(), "depth") end
  function dgn.br_depth(name)
    if name and not branch_called(name) then run:pass("BR_DEPTH", name) end
    return fact(name or branch_here(), "depth")
  end

  function dgn.max_bounds() return 80, 70 end
  function dgn.max_monsters() return 700 end
  function dgn.level_name(level) return level end
  function crawl.game_started() return job.purpose ~= "load" end

  function you.depth_fraction()
    local levels = fact(branch_here(), "depth")
    return levels == 1 and 1 or (depth_here() - 1) / (levels - 1)
  end

  function crawl.string_compare(left, right) return left < right and -1 or left > right and 1 or 0 end
  function crawl.make_name() return "Nameless" end
  function crawl.rng_wrap(work) return work() end
  function dgn.get_floor_colour() return "lightgrey" end
  function crawl.trim(text) return (string.match(run.text(text), "^%s*(.-)%s*$")) end

  function crawl.split(text, separator)
    local pieces, start = {}, 1
    text = run.text(text)
    while start <= #text and separator ~= "" do
      local first, last = string.find(text, separator, start, true)
      local piece = crawl.trim(string.sub(text, start, (first or 0) - 1))
      if piece ~= "" then pieces[#pieces + 1] = piece end
      start = (last or #text) + 1
    end
    return pieces
  end

  -- These give the game's own number for a name, which matters only in play.
  function dgn.dgn_event_type() return 1 end
  function dgn.feature_number() return 1 end
  run.namespace("mons", { behaviour = function() return 1 end })

  local entrances = {}
  function dgn.br_entrance(name)
    local way = fact(name, "entrance")
    if run.is_unknown(way) then return way end
    local parent, first, last = way[1], way[2], way[3]
    entrances[way] = entrances[way] or level_name(parent, first + run.below(last - first + 1))
    return entrances[way]
  end
end
