-- What a map asks about the player and the game so far. There is neither, so the answers are
-- those of a new game, and the roll names that assumption.

local NEW_CHARACTER = {
  god = "No God", race = "Human", genus = "human", species = "Human", class = "Fighter", xl = 1,
  piety = 0, piety_rank = 0, num_runes = 0, get_base_mutation_level = 0, mutation = 0, skill = 0,
  base_skill = 0, have_rune = false, have_orb = false, uniques = false, unrands = false,
  wizard = false, zigs_completed = 0, turns = 0, silenced = false, name = "Adventurer",
  monster = "human",
}
local NEW_DUNGEON = { map_by_tag = {}, uniq_tag_used = false, br_exists = true }

return function(run)
  for name, answer in next, NEW_CHARACTER do
    run.globals.you[name] = function()
      run:emit_once("assumed", "a new human character")
      return answer
    end
  end

  for name, answer in next, NEW_DUNGEON do
    run.dgn[name] = function()
      run:emit_once("assumed", "every branch exists, and no other map is used up")
      return type(answer) == "table" and {} or answer
    end
  end

  function run.dgn.map_parameters() run:emit_once("assumed", "no other map has asked for this one") end

  local kept, is_set = {}, {}
  run.dgn.persist = setmetatable({}, {
    __index = function(_, key)
      if not is_set[key] then run:emit_once("assumed", "no earlier map has set dgn.persist") end
      return kept[key]
    end,
    __newindex = function(_, key, value) kept[key], is_set[key] = value, true end,
  })
end
