-- Bans a player, takes them offline and has every server close their sockets. hide_rows.lua follows.
-- ARGV     the id
-- Returns  {}

local id = ARGV[1]
call('HSETNX', prefix .. 'bans', id, nowText)
players.depart(id, 'banned')
changes.announce('banned', 'playerId', id)
changes.publish()
return {}
