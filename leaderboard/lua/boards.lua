-- Finds boards and reads their rows. A ranking is one season of one board.
--
-- boards              hash        name -> definition, as JSON that only Go writes (cjson would round large numbers)
-- fed-by:SOURCE       set         the names of the boards that clicks, or runs, score on
-- season-ends         sorted set  name by the end of the current season
-- seasons:NAME        hash        id -> an ended season, as JSON
-- ranks:NAME:SEASON   sorted set  TIE .. id, by the exact score. Redis's own order is the rank
-- rows:NAME:SEASON    hash        id -> "TIE SCORE TIME LABEL", then a newline and the metadata if there is any
--
-- TIE has a fixed width and sorts whoever reached a score first ahead. A banned player has a row but no rank.

local TIE_WIDTH = 12
local boards, rows = {}, {}
do
  local opened, fedBy = {}, {}

  function boards.ranking(board, season)
    local suffix = board.name .. ':' .. digits(season)
    return {board = board, descending = board.order == 'desc',
      ranksKey = prefix .. 'ranks:' .. suffix, rowsKey = prefix .. 'rows:' .. suffix}
  end

  function boards.open(name)
    if opened[name] then return opened[name] end
    local definition = call('HGET', prefix .. 'boards', name)
    if not definition then return nil end
    local board = cjson.decode(definition)
    board.current = boards.ranking(board, board.season)
    opened[name] = board
    return board
  end

  -- The ranking of a kept season, or of the current one for 0.
  function boards.season(board, season)
    if season == 0 or season == board.season then return board.current end
    if call('HEXISTS', prefix .. 'seasons:' .. board.name, digits(season)) == 0 then return nil end
    return boards.ranking(board, season)
  end

  -- Kept seasons have consecutive ids.
  function boards.oldestSeason(board)
    return board.season - call('HLEN', prefix .. 'seasons:' .. board.name)
  end

  function boards.eachSeason(board, visit)
    for season = boards.oldestSeason(board), board.season do visit(boards.ranking(board, season)) end
  end

  function boards.fedBy(source)
    if not fedBy[source] then
      local list = call('SMEMBERS', prefix .. 'fed-by:' .. source)
      for i = 1, #list do list[i] = boards.open(list[i]) end
      fedBy[source] = list
    end
    return fedBy[source]
  end

  function rows.get(ranking, id)
    local stored = call('HGET', ranking.rowsKey, id)
    if not stored then return nil end
    local tie, score, time, label, metadata = string.match(stored, '^(%x+) (%S+) (%d+) ([^\n]*)\n?(.*)$')
    return {tie = tie, score = score, time = time, label = label, metadata = metadata}
  end

  function rows.rank(ranking, id, tie)
    local index = call(ranking.descending and 'ZREVRANK' or 'ZRANK', ranking.ranksKey, tie .. id)
    return index and index + 1
  end

  -- Returns the ids and the stored rows from one rank to another.
  function rows.range(ranking, first, last)
    local ids = call(ranking.descending and 'ZREVRANGE' or 'ZRANGE', ranking.ranksKey, digits(first - 1), digits(last - 1))
    if not ids[1] then return ids, ids end
    for i = 1, #ids do ids[i] = string.sub(ids[i], TIE_WIDTH + 1) end
    return ids, call('HMGET', ranking.rowsKey, unpack(ids))
  end
end
