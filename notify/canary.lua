-- Proves that the subscriber hears Redis. It expires the canary key that the last call left, and then publishes an
-- echo. Both travel on the subscriber's one connection, so an echo with no expiry before it means that they are off.
-- ARGV     the canary's name, which is also the echo's channel
-- Returns  {}

-- A flush tells nobody. Failing here replaces the subscription, which restores the game and reads everything again.
if call('EXISTS', metaKey) == 0 then return redis.error_reply('NOGAME the game was emptied') end

if call('EXISTS', ARGV[1]) == 0 then
  call('SPUBLISH', ARGV[1], '')
  call('SET', ARGV[1], '', 'PX', 1)
end
return {}
