-- Ends a script that defines `visit(ranking, id)`: calls it for one player on every season of some boards.
-- ARGV     the id, then the boards' names
-- Returns  {}

for i = 2, #ARGV do
  local board = boards.open(ARGV[i])
  if board then
    boards.eachSeason(board, function(ranking) visit(ranking, ARGV[1]) end)
  end
end
changes.player(ARGV[1])
changes.publish()
return {}
