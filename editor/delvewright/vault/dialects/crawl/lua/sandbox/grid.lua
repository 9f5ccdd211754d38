-- The squares, for maps that read or draw them one by one.
--
-- Substitutions are rolled outside. To see what they left, the run stops with "peek", and is
-- started again with that grid among its `grids`.

local LEVEL_WIDTH, LEVEL_HEIGHT = 80, 70
local SQUARES_A_RECORD = 500

return function(run, job)
  local map, width, height = {}, job.width, job.height
  local seen, peeks = { rows = job.rows }, 0
  local is_stale, is_defined, is_placed = false, false, false
  local drawn, unsent = {}, {}
  run.map = map

  local function flush()
    local squares = {}
    for n, square in ipairs(unsent) do
      squares[#squares + 1] = square .. "=" .. string.byte(drawn[square])
      if n == #unsent or #squares == SQUARES_A_RECORD then
        run:emit("paint", table.concat(squares, " "))
        squares = {}
      end
    end
    if #unsent > 0 then unsent = {} end
  end

  -- Comes before each directive. Returns whether the directive still counts.
  function run:before_step(changes_glyphs)
    flush()
    is_stale, is_defined = is_stale or changes_glyphs, true
    return not is_placed
  end

  -- The vault is on the level now, and no longer follows its map.
  function run:place()
    flush()
    is_placed = true
  end

  local function peek()
    flush()
    peeks = peeks + 1
    seen = run.grids[peeks] or run:stop("peek")
    drawn, is_stale, is_defined = {}, false, false
  end

  local function holds(x, y) return x >= 0 and x < width and y >= 0 and y < height end

  local function square_at(x, y)
    x, y = run.whole(x), run.whole(y)
    if not holds(x, y) then error(x .. "," .. y .. " is off the map", 0) end
    return x .. "," .. y, x, y
  end

  local function read(column, row)
    local square, x, y = square_at(column, row)
    if is_stale then peek() end
    return drawn[square] or string.match(string.sub(seen.rows[y + 1] or "", x + 1), "^.") or " "
  end

  local function write(x, y, glyph)
    local square = square_at(x, y)
    if run.is_unknown(glyph) then return run.lose_sight(glyph) end
    if is_placed then return end
    if not string.find(run.text(glyph), "^[ -~]$") then error("a glyph is one ASCII character", 0) end
    drawn[square], is_defined = run.text(glyph), true
    if not unsent[square] then unsent[square], unsent[#unsent + 1] = true, square end
  end

  local function grow(wide, high, fill)
    local old_width, old_height = width, height
    if is_placed or wide <= width and high <= height then return end
    if wide > math.max(width, LEVEL_WIDTH) or high > math.max(height, LEVEL_HEIGHT) then
      error("the map grows larger than a level", 0)
    end
    -- A square's dice follow its number, which a wider map changes.
    if peeks > 0 and wide > width then run:stop("unsupported", "the map widens after it was read") end
    width, height = math.max(width, wide), math.max(height, high)
    run:emit("size", width, height)
    for y = 0, height - 1 do
      for x = y < old_height and old_width or 0, width - 1 do write(x, y, fill) end
    end
  end

  function map.width() return width end
  function map.height() return height end
  function map.is_valid_coord(at) return holds(at.x or -1, at.y or -1) end

  map.mapgrd = setmetatable({}, {
    __index = function(_, x)
      return setmetatable({}, {
        __index = function(_, y) return read(x, y) end,
        __newindex = function(_, y, glyph) write(x, y, glyph) end,
      })
    end,
  })

  function map.map(row)
    row = run.text(row)
    if run.is_unknown(row) then return run.lose_sight(row) end
    grow(#row, height + 1, " ")
    for x = 1, #row do write(x - 1, height - 1, string.sub(row, x, x)) end
  end

  function map.extend_map(wanted)
    grow(run.whole(wanted.width or 1), run.whole(wanted.height or 1), wanted.fill or "x")
  end

  function map.fill_area(box)
    local fill, x1, y1 = box.fill or "x", run.whole(box.x1 or 0), run.whole(box.y1 or 0)
    local x2, y2 = run.whole(box.x2 or width - 1), run.whole(box.y2 or height - 1)
    for y = math.min(y1, y2), math.max(y1, y2) do
      for x = math.min(x1, x2), math.max(x1, x2) do
        write(x, y, (x == x1 or x == x2 or y == y1 or y == y2) and box.border or fill)
      end
    end
  end

  local function points_of(glyph, most)
    local found = {}
    for y = 0, height - 1 do
      for x = 0, width - 1 do
        if #found < 2 * most and read(x, y) == glyph then found[#found + 1], found[#found + 2] = x, y end
      end
    end
    return (table.unpack or unpack)(found)
  end

  function map.gly_point(glyph) return points_of(glyph, 1) end
  function map.gly_points(glyph) return points_of(glyph, width * height) end

  local function is_outside(x, y) return not holds(x, y) or read(x, y) == " " end

  -- Returns whether a walk from the first such glyph comes beside a square that passes the test.
  local function leads_to(glyph, is_goal)
    if is_defined or not seen.walkable then peek() end
    local queue, met = { { map.gly_point(glyph) } }, {}
    if not queue[1][1] then error("no square holds " .. run.text(glyph), 0) end
    for _, at in ipairs(queue) do
      for y = at[2] - 1, at[2] + 1 do
        for x = at[1] - 1, at[1] + 1 do
          if is_goal(x, y) then return true end
          local is_new = holds(x, y) and not met[y * width + x]
          if is_new and string.sub(seen.walkable[y + 1], x + 1, x + 1) == "1" then
            met[y * width + x], queue[#queue + 1] = true, { x, y }
          end
        end
      end
    end
    return false
  end

  function map.has_exit_from_glyph(glyph) return leads_to(glyph, is_outside) end

  function map.glyphs_connected(first, ...)
    for _, glyph in ipairs({ ... }) do
      local goal_x, goal_y = map.gly_point(glyph)
      if not goal_x then error("no square holds " .. run.text(glyph), 0) end
      if not leads_to(first, function(x, y) return x == goal_x and y == goal_y end) then
        return false
      end
    end
    return true
  end
end
