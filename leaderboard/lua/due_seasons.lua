-- ARGV     how many boards to return at most
-- Returns  {now, the definitions of boards whose season is past its end, the earliest end or 0}

local endsKey = prefix .. 'season-ends'
local names = call('ZRANGE', endsKey, '-inf', nowText, 'BYSCORE', 'LIMIT', 0, ARGV[1])
local definitions = names[1] and call('HMGET', prefix .. 'boards', unpack(names)) or {}
return {now, definitions, call('ZRANGE', endsKey, 0, 0, 'WITHSCORES')[2] or 0}
