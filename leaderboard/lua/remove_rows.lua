-- Removes rows from one season of one board.
-- ARGV     the board, the season or 0, then ids
-- Returns  {how many there were}

local board = boards.open(ARGV[1])
local ranking = board and boards.season(board, tonumber(ARGV[2]))
if not ranking then return {0} end

local removed = 0
for i = 3, #ARGV do
  if rows.remove(ranking, ARGV[i]) then removed = removed + 1 end
end
changes.publish()
return {removed}
