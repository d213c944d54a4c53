-- Forgets all of a player but their ban and their lasting rows, which erase_rows.lua takes.
-- ARGV     the id
-- Returns  {}

local CLICKS_IN_FLIGHT_MS = 3000
local id = ARGV[1]
players.depart(id, 'erased')
call('DEL', prefix .. 'run:' .. id, prefix .. 'click-debt:' .. id, prefix .. 'submitted-by:' .. id)
call('SET', prefix .. 'erased:' .. id, 1, 'PX', CLICKS_IN_FLIGHT_MS)
changes.announce('erased', 'playerId', id)
changes.publish()
return {}
