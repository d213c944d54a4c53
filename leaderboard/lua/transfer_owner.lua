-- Stops the script of an import that another has taken over from.

if call('GET', staging.ownerKey) ~= staging.id then
  return redis.error_reply('TAKENOVER another import has begun')
end
