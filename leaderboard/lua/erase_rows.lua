-- Removes a player's rows.

local visit = rows.remove
