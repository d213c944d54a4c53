-- Creates or changes a board.
-- ARGV     the name, the definition it replaces or '', the new one, its season's end or 0,
--          the field whose change would reinterpret stored scores or ''
-- Returns  {''}, {'stale'} if the old definition no longer stands, or {code, message}

local MAX_BOARDS, MAX_FED_BOARDS = 10000, 16
local name, old, definition, seasonEnd, reinterprets = unpack(ARGV)

if registry.stillIs(name, definition) then return {''} end
if not registry.stillIs(name, old) then return {'stale'} end

if old == '' and call('HLEN', prefix .. 'boards') >= MAX_BOARDS then
  return {'conflict', 'a game can have at most ' .. MAX_BOARDS .. ' boards'}
end
local source = cjson.decode(definition).source
local fedKey = prefix .. 'fed-by:' .. source
if call('SISMEMBER', fedKey, name) == 0 and call('SCARD', fedKey) >= MAX_FED_BOARDS then
  return {'conflict', 'a game can have at most ' .. MAX_FED_BOARDS .. ' boards with the source ' .. source}
end

if reinterprets ~= '' then
  local hasScores = false
  boards.eachSeason(boards.open(name), function(ranking)
    hasScores = hasScores or call('EXISTS', ranking.rowsKey) == 1
  end)
  if hasScores then
    return {'conflict', 'changing ' .. reinterprets .. ' would reinterpret the stored scores; make a new board, or delete this one first'}
  end
end

registry.save(definition, seasonEnd)
changes.publish()
return {''}
