-- Stages rows of one season. A player's first row stands.
-- ARGV     the board, the season, then for each row: the id, the stored row, and its score or '' if it is hidden
-- Returns  {}, or for the first player who comes twice: {id, the row that stands, the other}

local ranking = staging.ranking(ARGV[1], tonumber(ARGV[2]))
local ids = {}
for i = 3, #ARGV, 3 do ids[i / 3] = ARGV[i] end

local earlier, inBatch = call('HMGET', ranking.rowsKey, unpack(ids)), {}
local fields, members, twice = {}, {}, nil
for n, id in ipairs(ids) do
  local stored, score = ARGV[3 * n + 1], ARGV[3 * n + 2]
  local standing = earlier[n] or inBatch[id]
  if not standing then
    inBatch[id] = stored
    local f, m = #fields, #members
    fields[f + 1], fields[f + 2] = id, stored
    if score ~= '' then members[m + 1], members[m + 2] = score, string.sub(stored, 1, TIE_WIDTH) .. id end
  elseif standing ~= stored then -- the very same row is only this script sent again
    twice = twice or {id, standing, stored}
  end
end

call('ZADD', staging.keysKey, 0, ranking.rowsKey, 0, ranking.ranksKey)
if fields[1] then call('HSET', ranking.rowsKey, unpack(fields)) end
if members[1] then call('ZADD', ranking.ranksKey, unpack(members)) end
return twice or {}
