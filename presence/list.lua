-- One page of the online list, newest first. Joins only ever add at the front, so a cursor never repeats or skips.
-- ARGV     the sequence number to continue below ('+inf' at first), the page size
-- Returns  {count, the cursor of the next page or 0, ids, sessions, deadlines}

local onlineKey, size = prefix .. 'online', tonumber(ARGV[2])
local count = call('ZCARD', onlineKey)
local ids = call('ZRANGE', onlineKey, '(' .. ARGV[1], '-inf', 'BYSCORE', 'REV', 'LIMIT', 0, size + 1)
if not ids[1] then return {count} end

local cursor = 0
if ids[size + 1] then
  ids[size + 1] = nil
  cursor = call('ZSCORE', onlineKey, ids[size])
end
return {count, cursor, ids, call('HMGET', prefix .. 'sessions', unpack(ids)),
  call('ZMSCORE', prefix .. 'deadlines', unpack(ids))}
