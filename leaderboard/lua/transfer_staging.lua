-- An import builds its rankings out of sight, and renames them into place once the whole file has proved sound.
-- The first argument is the import's own id. It is taken off ARGV here.
--
-- import:owner      string      the id of the one import that may stage. A later import takes over, so none needs unlocking
-- import:staged     sorted set  the names of the staged keys, for whoever has to clear them
-- import:installed  hash        name -> the id of the file that it came from, while a game's import is unfinished

local staging = {
  id = table.remove(ARGV, 1),
  ownerKey = prefix .. 'import:owner', keysKey = prefix .. 'import:staged', installedKey = prefix .. 'import:installed',
}

-- No board's name starts with a dot.
function staging.ranking(name, season)
  return boards.ranking({name = '.' .. name}, season)
end

-- Returns whether anything was staged for it.
function staging.install(ranking, season)
  local staged = staging.ranking(ranking.board.name, season)
  if call('EXISTS', staged.rowsKey) == 0 then return false end
  call('RENAME', staged.rowsKey, ranking.rowsKey)
  if call('EXISTS', staged.ranksKey) == 1 then call('RENAME', staged.ranksKey, ranking.ranksKey) end
  changes.everything()
  return true
end

-- Whoever scores next must rank behind the imported rows that they equal.
function staging.passSequence(highest)
  if tonumber(highest) > (tonumber(call('HGET', metaKey, 'sequence')) or 0) then call('HSET', metaKey, 'sequence', highest) end
end

-- Players who are online now have a row on `live` without having scored.
function staging.hasScores(board)
  local found = false
  boards.eachSeason(board, function(ranking)
    local isOnlineList = board.name == 'live' and ranking.rowsKey == board.current.rowsKey
    found = found or not isOnlineList and call('EXISTS', ranking.rowsKey) == 1
  end)
  return found
end

function staging.isInstalled(name, fileId)
  return call('HGET', staging.installedKey, name) == fileId
end
