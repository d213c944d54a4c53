-- Asks Redis which commands this user may not run on the game, without running any.
-- ARGV     the channel of expired keys, then the commands
-- Returns  the refused commands

-- One name stands in for every argument: Redis looks only at the keys and channels among them.
local function allowed(command, name)
  local arguments = {name, name, name, name}
  -- Redis 8 raises an error unless the number of arguments suits the command.
  for count = #arguments, 0, -1 do
    local suits, verdict = pcall(redis.acl_check_cmd, command, unpack(arguments, 1, count))
    if suits then return verdict end
  end
  return false
end

local refused = {}
for i = 2, #ARGV do
  if not allowed(ARGV[i], ARGV[i] == 'subscribe' and ARGV[1] or metaKey) then refused[#refused + 1] = ARGV[i] end
end
return refused
