-- Ends seasons. When servers race to end the same one, only the first finds its definition still standing.
-- ARGV     for each board: its name, its definition, the next definition, that one's season end or 0, the ended season
-- Returns  {}

local ROWS_IN_EVENT = 10

for i = 1, #ARGV, 5 do
  local name, old, definition, seasonEnd, ended = unpack(ARGV, i, i + 4)
  if registry.stillIs(name, old) then
    local board = boards.open(name)
    local event = {'board', name, 'season', ended, 'total', call('ZCARD', board.current.ranksKey)}
    local ids, stored = rows.range(board.current, 1, ROWS_IN_EVENT)
    event[7], event[8], event[9], event[10] = 'ids', table.concat(ids, '\0'), 'rows', table.concat(stored, '\0')
    events.board('season.ended', event)

    call('HSET', prefix .. 'seasons:' .. name, digits(board.season), ended)
    registry.save(definition, seasonEnd)
  end
end
changes.publish()
return {}
