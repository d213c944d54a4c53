-- ARGV     a board, the id of the file being imported
-- Returns  {1} if the board has scores that an unfinished import of that file did not put there, or else {0}

local board = boards.open(ARGV[1])
return {board and not staging.isInstalled(ARGV[1], ARGV[2]) and staging.hasScores(board) and 1 or 0}
