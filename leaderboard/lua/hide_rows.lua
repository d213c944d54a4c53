-- Hides or restores a player's rows. It asks whether they are banned now, so a ban and an unban may race.

local isBanned = players.isBanned(ARGV[1])

local function visit(ranking, id)
  local row = rows.get(ranking, id)
  if row then (isBanned and rows.hide or rows.show)(ranking, id, row) end
end
