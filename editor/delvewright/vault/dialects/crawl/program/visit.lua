-- Runs inside the real game. Puts the player at the way in to a map that has just been placed.

local WAYS_IN = { ["@"] = 1, ["+"] = 2, ["="] = 3 }
local STAIRS = { ["{"] = 4, ["("] = 5, ["["] = 5, ["A"] = 5, ["<"] = 6 }
local ANY_EDGE, ANY_FLOOR = 7, 8
local SIDES = { { 0, 1 }, { -1, 0 }, { 1, 0 }, { 0, -1 } }

local function is_free(x, y)
  return dgn.in_bounds(x, y) and feat.has_solid_floor(x, y) and not dgn.mons_at(x, y)
end

function stage.enter(name, greeting)
  local placed = stage.placement_of(name)
  if not placed then
    stage.tell("failed", dgn.last_builder_error())
    crawl.mpr("The game could not place " .. name .. ". Press Ctrl-S to go back.")
    return
  end
  local rows, left, top = dgn.map(placed:map()), placed:pos():xy()
  local best = { rank = ANY_FLOOR + 1 }
  local function consider(rank, x, y)
    if rank and rank < best.rank and is_free(left + x, top + y) then
      best = { rank = rank, x = left + x, y = top + y }
    end
  end
  for y = 0, #rows - 1 do
    for x = 0, #rows[y + 1] - 1 do
      local glyph = string.sub(rows[y + 1], x + 1, x + 1)
      for _, side in ipairs(glyph ~= " " and SIDES or {}) do
        local beside_x, beside_y = x + side[1], y + side[2]
        local beside = beside_x >= 0 and string.sub(rows[beside_y + 1] or "", beside_x + 1, beside_x + 1)
        if not beside or beside == "" or beside == " " then
          consider(WAYS_IN[glyph] or is_free(left + x, top + y) and ANY_EDGE, beside_x, beside_y)
        end
      end
      if glyph ~= " " then consider(STAIRS[glyph] or ANY_FLOOR, x, y) end
    end
  end
  if best.x then you.moveto(best.x, best.y) end
  debug.los_changed()
  debug.viewwindow(true)
  crawl.clear_messages(true)
  crawl.mpr(greeting)
  stage.tell("entered")
end
