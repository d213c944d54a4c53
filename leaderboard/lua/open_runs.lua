-- Reads players' open runs. The layout is in write_scores.lua.
-- ARGV     player ids
-- Returns  {now, {run, plan, when it started}, ...}

local reply = {now}
for i, id in ipairs(ARGV) do reply[i + 1] = call('HMGET', prefix .. 'run:' .. id, 'run', 'plan', 'startedAt') end
return reply
