-- Changes the list of boards and their seasons. The layout is in boards.lua.

local registry = {}
do
  local function unlist(name)
    call('SREM', prefix .. 'fed-by:clicks', name)
    call('SREM', prefix .. 'fed-by:runs', name)
    call('ZREM', prefix .. 'season-ends', name)
    changes.board(name)
  end

  -- UNLINK frees a large season in the background.
  local function drop(ranking)
    call('UNLINK', ranking.ranksKey, ranking.rowsKey)
  end

  -- Go works out a change from the definition that it read, so the change holds only if that still stands.
  function registry.stillIs(name, definition)
    return (call('HGET', prefix .. 'boards', name) or '') == definition
  end

  -- Stores a definition, and drops the seasons that it no longer keeps. `seasonEnd` is 0 for none.
  function registry.save(definition, seasonEnd)
    local board = cjson.decode(definition)
    unlist(board.name)
    call('HSET', prefix .. 'boards', board.name, definition)
    if board.source == 'clicks' or board.source == 'runs' then
      call('SADD', prefix .. 'fed-by:' .. board.source, board.name)
    end
    if seasonEnd ~= '0' then call('ZADD', prefix .. 'season-ends', seasonEnd, board.name) end

    for season = boards.oldestSeason(board), board.season - board.keep - 1 do
      drop(boards.ranking(board, season))
      call('HDEL', prefix .. 'seasons:' .. board.name, digits(season))
    end
  end

  function registry.delete(board)
    boards.eachSeason(board, drop)
    call('UNLINK', prefix .. 'seasons:' .. board.name)
    call('HDEL', prefix .. 'boards', board.name)
    unlist(board.name)
  end
end
