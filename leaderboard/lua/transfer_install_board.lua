-- Puts one board of an imported game in place, with all its seasons, instead of an empty board of that name.
-- ARGV     the name, the file's id, the highest sequence staged, the definition, its season's end or 0,
--          then for each ended season: its id and its JSON
-- Returns  {1} if the board that is there has scores, or else {0}

local name, fileId, highestSequence, definition, seasonEnd = unpack(ARGV, 1, 5)
if staging.isInstalled(name, fileId) then return {0} end

local old, board = boards.open(name), cjson.decode(definition)
if old then
  if staging.hasScores(old) then return {1} end
  -- Players who are online keep their rows, whatever number the file gives the season.
  local kept = staging.ranking(name, board.season)
  if call('EXISTS', old.current.rowsKey) == 1 then call('RENAME', old.current.rowsKey, kept.rowsKey) end
  if call('EXISTS', old.current.ranksKey) == 1 then call('RENAME', old.current.ranksKey, kept.ranksKey) end
  registry.delete(old)
end

if ARGV[6] then call('HSET', prefix .. 'seasons:' .. name, unpack(ARGV, 6)) end
for season = boards.oldestSeason(board), board.season do staging.install(boards.ranking(board, season), season) end
registry.save(definition, seasonEnd)
staging.passSequence(highestSequence)
call('HSET', staging.installedKey, name, fileId)
changes.publish()
return {0}
