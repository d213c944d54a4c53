-- Deletes a board with all its seasons.
-- ARGV     the name
-- Returns  {}

local board = boards.open(ARGV[1])
if board then registry.delete(board) end
changes.publish()
return {}
