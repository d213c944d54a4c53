-- Ends a game's import, and has every server take up the token secret.
-- ARGV     the token secret, then the default boards that the game has had
-- Returns  {}

call('HSET', metaKey, 'tokenSecret', ARGV[1])
for i = 2, #ARGV do call('HSET', metaKey, 'seeded:' .. ARGV[i], 1) end
call('DEL', staging.installedKey)
changes.everything()
changes.publish()
return {}
