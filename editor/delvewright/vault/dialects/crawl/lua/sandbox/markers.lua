-- Stands in for the game's libraries of markers and triggers, for a file that belongs to no game.
-- They only describe what will happen in play, and the level is built without them.

local MARKERS = {
  "props_marker", "portal_desc", "fog_machine", "chained_fog_machine", "timed_marker", "timed_msg",
  "one_way_stair", "restrict_door", "lock_door", "hatch_name", "hatch_dest_name",
  "function_at_spot", "function_in_los", "message_at_spot",
}
local TRIGGER_CLASSES = { "TriggerableFunction", "DgnTriggerer" }

local function nothing() end
local function marker() return { add_triggerer = nothing } end

return function(run)
  local globals = run.globals
  for _, name in ipairs(MARKERS) do globals[name] = marker end
  for _, name in ipairs(TRIGGER_CLASSES) do run.namespace(name, { new = marker }) end
  run.namespace("Triggerable", { synchronized_markers = marker })

  -- A library only defines functions, and a call of one that is missing is reported.
  globals.crawl_require, globals.callback = nothing, {}
end
