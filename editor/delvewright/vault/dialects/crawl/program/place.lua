-- Runs inside the real game. Places a map a few times, and tells how that went.

function stage.try(name, level, times)
  stage.tell("placing", name)
  local placed, failure = 0, ""
  -- The game shows some errors only among its messages, so those are searched afterwards.
  local mark = "Placing " .. name
  crawl.mpr(mark)
  for _ = 1, times do
    local finished, fault = pcall(function()
      stage.clear(level)
      if dgn.place_map(dgn.map_by_name(name), false, true) then
        placed = placed + 1
      else
        failure = dgn.last_builder_error()
      end
    end)
    if not finished then failure = tostring(fault) end
  end
  local messages = crawl.messages(100)
  local _, start = string.find(messages, mark, 1, true)
  local complaint = string.match(messages, "[^\n]*[Ee]rror[^\n]*\n?[^\n]*", (start or 0) + 1)
  if complaint and placed > 0 then
    -- The line after it is the rest of a long message, unless it is the next error.
    crawl.stderr((string.gsub(string.gsub(complaint, "\n[^\n]*[Ee]rror.*", ""), "\n", " ")))
  end
  stage.tell("placed", name, placed, failure)
end
