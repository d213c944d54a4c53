-- Answers a batch of reads.
-- ARGV     for each read: its kind, the board, the season or 0, ids joined by newlines, two numbers
-- Returns  {now, result, ...}. A result is {'board'} or {'season'} if that was not found, or else
--          {'', season, 1 if live, total, ranks, ids, stored rows, ...}. ranks is a list, or the first of consecutive
--          ones. Ids are joined by NUL. So are rows, or else each is an entry of its own.

local SHORT_ROW_BYTES = 100
local reads = {}

local function rankOf(ranking, id, stored)
  return stored and rows.rank(ranking, id, string.sub(stored, 1, TIE_WIDTH))
end

function reads.page(ranking, _, offset, limit)
  return offset + 1, rows.range(ranking, offset + 1, offset + limit)
end

function reads.around(ranking, id, reach)
  local rank = rankOf(ranking, id, call('HGET', ranking.rowsKey, id))
  if not rank then return 0, {}, {} end
  local first = math.max(1, rank - reach)
  return first, rows.range(ranking, first, rank + reach)
end

function reads.players(ranking, joinedIds)
  local wanted, ranks, ids, found = {}, {}, {}, {}
  for id in string.gmatch(joinedIds, '[^\n]+') do wanted[#wanted + 1] = id end
  if not wanted[1] then return ranks, ids, found end
  for i, stored in ipairs(call('HMGET', ranking.rowsKey, unpack(wanted))) do
    local rank = rankOf(ranking, wanted[i], stored)
    if rank then
      local n = #ranks + 1
      ranks[n], ids[n], found[n] = rank, wanted[i], stored
    end
  end
  return ranks, ids, found
end

-- Joining saves an entry a row, but Lua copies and hashes every byte again.
local function joinedIfShort(stored)
  if stored[1] and #stored[1] > SHORT_ROW_BYTES then return unpack(stored) end
  return table.concat(stored, '\0')
end

local function read(kind, name, season, ids, first, second)
  local board = boards.open(name)
  if not board then return {'board'} end
  season = tonumber(season)
  local ranking = boards.season(board, season)
  if not ranking then return {'season'} end

  ranking.total = ranking.total or call('ZCARD', ranking.ranksKey)
  local ranks, foundIds, found = reads[kind](ranking, ids, tonumber(first), tonumber(second))
  return {'', season == 0 and board.season or season, board.live and 1 or 0, ranking.total, ranks,
    table.concat(foundIds, '\0'), joinedIfShort(found)}
end

local reply = {now}
for i = 1, #ARGV, 6 do reply[#reply + 1] = read(unpack(ARGV, i, i + 5)) end
return reply
