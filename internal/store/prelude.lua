-- Opens every script.
-- KEYS[1]  the game's key prefix. No key has this name, so while a cluster moves the game's slot Redis answers
--          TRYAGAIN before the script starts, instead of failing it at the first key that has already moved.
-- KEYS[2]  the game's meta hash
-- The last argument is 1 if events are recorded for webhooks. It is taken off ARGV here.

local prefix, metaKey = KEYS[1], KEYS[2]
local recordsEvents = table.remove(ARGV) == '1'
local call = redis.call

local clock = call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

-- tostring and `..` keep only 14 digits.
local function digits(integer)
  return string.format('%d', integer)
end

local nowText = digits(now)
