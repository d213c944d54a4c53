-- Settles the events that a server has tried, and lends it more. An event stays in its stream until it is delivered,
-- so one whose server crashed, or whose loan was in a lost reply, is simply lent again when the loan runs out.
-- ARGV     the stream, how many events to lend, for how many ms,
--          then for each event held: its id, and 'done' or in how many ms anyone may try it again
-- Returns  {new events, events tried before, ms until the next is due or -1, events dropped so far}.
--          An event is {id, {name, value, ...}}
--
-- events:STREAM:due  sorted set  the ids lent and not yet delivered, by when they may be lent again

local streamKey = prefix .. 'events:' .. ARGV[1]
local dueKey, lastLentField = streamKey .. ':due', 'lastEventLent:' .. ARGV[1]
local wanted, loanEnd = tonumber(ARGV[2]), digits(now + ARGV[3])

for i = 4, #ARGV, 2 do
  if ARGV[i + 1] == 'done' then
    call('XDEL', streamKey, ARGV[i])
    call('ZREM', dueKey, ARGV[i])
  else
    call('ZADD', dueKey, 'XX', digits(now + ARGV[i + 1]), ARGV[i])
  end
end

-- New events go first, so that those which the receiver keeps refusing hold up no others.
local new, again = {}, {}
if wanted > 0 then
  new = call('XRANGE', streamKey, '(' .. (call('HGET', metaKey, lastLentField) or '0-0'), '+', 'COUNT', wanted)
  if new[1] then call('HSET', metaKey, lastLentField, new[#new][1]) end
  for _, id in ipairs(call('ZRANGE', dueKey, '-inf', nowText, 'BYSCORE', 'LIMIT', 0, wanted - #new)) do
    local event = call('XRANGE', streamKey, id, id)[1] -- none if a full backlog dropped it
    if event then again[#again + 1] = event else call('ZREM', dueKey, id) end
  end
end
for _, lent in ipairs({new, again}) do
  for _, event in ipairs(lent) do call('ZADD', dueKey, loanEnd, event[1]) end
end

local nextDue = call('ZRANGE', dueKey, 0, 0, 'WITHSCORES')[2]
return {new, again, nextDue and math.max(0, nextDue - now) or -1, call('HGET', metaKey, 'eventsDropped')}
