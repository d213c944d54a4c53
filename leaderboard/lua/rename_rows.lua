-- Gives a player's rows the name that they are online with.

local session = presence.session(ARGV[1])

local function visit(ranking, id)
  if session then rows.relabel(ranking, id, session.label) end
end
