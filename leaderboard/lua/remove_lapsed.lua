-- Removes players whose TTL key is gone. One who has come back since, or was removed already, is left alone.
-- ARGV     the cause ('notification' or 'sweep'), then ids
-- Returns  for each player removed, the milliseconds since their deadline

local delays, total = {}, 0
for i = 2, #ARGV do
  local id = ARGV[i]
  if not presence.isAlive(id) then
    local deadline = presence.deadline(id) or now
    if players.depart(id, 'expired') then
      delays[#delays + 1] = math.max(0, now - deadline)
      total = total + delays[#delays]
    end
  end
end

if delays[1] then
  call('HINCRBY', metaKey, 'removed:' .. ARGV[1], #delays)
  call('HINCRBY', metaKey, 'removalDelayMs', digits(total))
end
changes.publish()
return delays
