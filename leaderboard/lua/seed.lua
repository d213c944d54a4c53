-- Makes each default board once in a game's life, so that a deleted one stays deleted.
-- ARGV     for each board: its name, its definition, its season's end or 0
-- Returns  {}

for i = 1, #ARGV, 3 do
  local name = ARGV[i]
  local isFirstTime = call('HSETNX', metaKey, 'seeded:' .. name, 1) == 1
  if (isFirstTime or name == 'live') and registry.stillIs(name, '') then registry.save(ARGV[i + 1], ARGV[i + 2]) end
end
changes.publish()
return {}
