-- Runs inside the real game. Places a map unturned, and tells what terrain is on each square.

local function tell_one_roll(name, level)
  stage.clear(level)
  local map = dgn.map_by_name(name)
  dgn.tags(map, "no_rotate no_vmirror no_hmirror no_pool_fixup")
  if not dgn.place_map(map, false, true) then return end
  local placed = stage.placement_of(name)
  local left, top = placed:pos():xy()
  local width, height = placed:size():xy()
  local squares, legend, numbers = {}, {}, {}
  for y = top, top + height - 1 do
    for x = left, left + width - 1 do
      local feature = dgn.in_bounds(x, y) and dgn.grid(x, y) or "edge"
      if not numbers[feature] then
        legend[#legend + 1] = feature == "edge" and feature or dgn.feature_name(feature)
        numbers[feature] = #legend
      end
      squares[#squares + 1] = numbers[feature] - 1
    end
  end
  stage.tell("roll", name, width, table.concat(legend, " "), table.concat(squares, " "))
end

function stage.roll(name, level, times)
  stage.tell("placing", name)
  for _ = 1, times do pcall(tell_one_roll, name, level) end
end
