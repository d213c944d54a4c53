-- Stops a script before it touches a game that is not fit to use. Go mends the cause and runs the script again.

if call('EXISTS', prefix .. 'boards') == 0 then
  return redis.error_reply('NOGAME the game has no boards')
end
if call('ZCOUNT', prefix .. 'season-ends', '-inf', nowText) > 0 then
  return redis.error_reply('SEASONDUE a season is past its end')
end
