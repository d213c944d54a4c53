-- One step through all rows of a season, hidden ones too, in no order. A row that stays throughout is never missed.
-- ARGV     the board, the season, the cursor (0 at first)
-- Returns  {the next cursor or 0, {id, stored row, ...}}

local board = boards.open(ARGV[1])
local ranking = board and boards.season(board, tonumber(ARGV[2]))
return ranking and call('HSCAN', ranking.rowsKey, ARGV[3], 'COUNT', 1000) or {0, {}}
