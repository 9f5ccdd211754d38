-- Small helpers of the game's own libraries, by what they do to a map. Their pictures and colours
-- are left out.

local FEATURES = {
  decorative_floor = "decorative_floor",
  vault_granite_statue_setup = "granite_statue",
  vault_metal_statue_setup = "metal_statue",
  snake_statue_setup = "metal_statue",
}

return function(run)
  local globals, dgn = run.globals, run.dgn

  for name, feature in pairs(FEATURES) do
    globals[name] = function(map, glyphs) map.kfeat(glyphs .. " = " .. feature) end
  end

  function globals.single_cloud(map, glyphs) map.lua_marker(glyphs, {}) end

  -- The name of a picture for walls.
  function globals.crackle_def() return "crackle" end

  function globals.vaults_hard_standard(map, is_unstocked)
    map.tags(is_unstocked and "vaults_hard no_monster_gen no_item_gen" or "vaults_hard")
  end

  function dgn.delayed_decay(map, glyphs, corpses) map.kitem(glyphs .. " = " .. corpses) end

  function dgn.delayed_decay_extra(map, glyphs, corpses, more)
    map.kitem(glyphs .. " = " .. corpses .. (more and ", " .. more or ""))
  end
end
