-- Looks at the TTL keys that are due. Left alone, Redis finds them by sampling, which takes seconds among many keys.
-- ARGV     how many to look at, the milliseconds after which a notification counts as lost
-- Returns  {how many were due, ids whose notification was lost, milliseconds to the next deadline or -1}

local deadlinesKey = prefix .. 'deadlines'
local due = call('ZRANGE', deadlinesKey, '-inf', '(' .. nowText, 'BYSCORE', 'LIMIT', 0, ARGV[1], 'WITHSCORES')
local lostBefore, lost = now - ARGV[2], {}
for i = 1, #due, 2 do
  if not presence.isAlive(due[i]) and tonumber(due[i + 1]) < lostBefore then lost[#lost + 1] = due[i] end
end

local upcoming = call('ZRANGE', deadlinesKey, nowText, '+inf', 'BYSCORE', 'LIMIT', 0, 1, 'WITHSCORES')[2]
return {#due / 2, lost, upcoming and upcoming - now or -1}
