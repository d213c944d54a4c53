-- Proves that the subscriber hears Redis. It expires the canary key that the last call left, and then publishes an
-- echo. Both travel on the subscriber's one connection, so an echo with no expiry before it means that they are off.
-- ARGV     the canary's name, which is also the echo's channel
-- Returns  {}

if call('EXISTS', ARGV[1]) == 0 then
  call('SPUBLISH', ARGV[1], '')
  call('SET', ARGV[1], '', 'PX', 1)
end
return {}
