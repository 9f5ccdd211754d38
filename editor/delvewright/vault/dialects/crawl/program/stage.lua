-- Runs inside the real game, in its dungeon Lua. Gives the steps that asking and playing share.

stage = {}

-- Loads the copy of a file. Its maps take the place of any earlier versions that the game has.
function stage.load(path, superseded)
  for _, name in ipairs(superseded) do
    local map = dgn.map_by_name(name)
    if map then dgn.tags(map, nil) end
  end
  dgn.load_des_file(path)
end

-- Goes to a level, and makes it one empty hall in which no map has been used.
function stage.clear(level)
  debug.goto_place(level)
  debug.flush_map_memory = debug.flush_map_memory or debug.reset_player_data
  debug.flush_map_memory()
  debug.reset_uniques()
  dgn.reset_level()
  dgn.fill_grd_area(1, 1, dgn.GXM - 2, dgn.GYM - 2, "floor")
  you.moveto(1, 1)
end

-- Returns the game's record of where it has placed a map.
function stage.placement_of(name)
  for _, placed in ipairs(dgn.maps_used_here()) do
    if dgn.name(placed:map()) == name then return placed end
  end
end

-- Writes one line for the program that started the game.
function stage.tell(...)
  crawl.stderr("delvewright\t" .. string.gsub(table.concat({ ... }, "\t"), "\n", " "))
end

for _, nuisance in ipairs({ "confirmations", "death", "save_checkpoints" }) do
  debug.disable(nuisance)
end
