-- Marks a game with its format and stores its secrets. Data of a newer format is left as it is.
-- ARGV     format, then for each secret: its name, the value given by flag or '', the value to use if none is stored
-- Returns  {}

if (tonumber(call('HGET', metaKey, 'format')) or 0) > tonumber(ARGV[1]) then return {} end

-- If the game has just been flushed, viewers still show what was there.
if call('HSETNX', metaKey, 'format', ARGV[1]) == 1 then changes.everything() end
for i = 2, #ARGV, 3 do
  if ARGV[i + 1] ~= '' then
    call('HSET', metaKey, ARGV[i], ARGV[i + 1])
  else
    call('HSETNX', metaKey, ARGV[i], ARGV[i + 2])
  end
end
changes.publish()
return {}
