-- Puts the rows of one season in place, if it is still empty and still ranks the way that they were staged for.
-- ARGV     the board, the season, its order, the highest sequence staged
-- Returns  {1} if the season has changed, or else {0}

local name, season, order, highestSequence = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]
local isRepeat = call('EXISTS', staging.ranking(name, season).rowsKey) == 0
if isRepeat then return {0} end

local board = boards.open(name)
local ranking = board and board.order == order and not board.live and boards.season(board, season)
if not ranking or call('EXISTS', ranking.rowsKey) == 1 then return {1} end

staging.install(ranking, season)
staging.passSequence(highestSequence)
changes.publish()
return {0}
