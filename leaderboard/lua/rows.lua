-- Changes rows. Every score reaches a board through these functions. The layout is in boards.lua.

local MAX_SCORE = 2 ^ 53 - 1
do
  local LAST_TIE = 16 ^ TIE_WIDTH - 1

  local function encode(row)
    return row.tie .. ' ' .. row.score .. ' ' .. row.time .. ' ' .. row.label .. (row.metadata == '' and '' or '\n') .. row.metadata
  end

  local function noteChange(ranking)
    if not ranking.isNoted and ranking.ranksKey == ranking.board.current.ranksKey then changes.board(ranking.board.name) end
    ranking.isNoted = true
  end

  -- Redis puts equal scores in the order of their members, so on a descending board the tie counts down.
  function rows.tie(descending, sequence)
    return string.format('%012x', descending and LAST_TIE - sequence or sequence)
  end

  -- Stores a row whose score and tie are as they were.
  function rows.rewrite(ranking, id, row)
    call('HSET', ranking.rowsKey, id, encode(row))
    noteChange(ranking)
  end

  function rows.show(ranking, id, row)
    call('ZADD', ranking.ranksKey, row.score, row.tie .. id)
    noteChange(ranking)
  end

  function rows.hide(ranking, id, row)
    call('ZREM', ranking.ranksKey, row.tie .. id)
    noteChange(ranking)
  end

  -- Stores a row behind everyone who already has its score.
  function rows.place(ranking, id, row, old)
    if old then rows.hide(ranking, id, old) end
    row.tie = rows.tie(ranking.descending, changes.nextSequence())
    rows.show(ranking, id, row)
    rows.rewrite(ranking, id, row)
    changes.player(id)
  end

  -- Returns the row that was there, if any.
  function rows.remove(ranking, id)
    local row = rows.get(ranking, id)
    if row then
      rows.hide(ranking, id, row)
      call('HDEL', ranking.rowsKey, id)
      changes.player(id)
    end
    return row
  end

  function rows.relabel(ranking, id, label)
    local row = rows.get(ranking, id)
    if row and row.label ~= label then
      row.label = label
      rows.rewrite(ranking, id, row)
    end
  end

  -- rows.place for many players at once, in four commands: this is the hot path.
  -- `tallies` is a list of {clicks, sequence}, `ids` their players, and `labelOf(id)` names a new row.
  function rows.addClicks(ranking, ids, tallies, labelOf)
    local stored = call('HMGET', ranking.rowsKey, unpack(ids))
    local stale, members, fields = {}, {}, {}
    local descending, timeText = ranking.descending, ' ' .. nowText .. ' '
    for i = 1, #ids do
      local id, tally = ids[i], tallies[i]
      local oldTie, score, rest
      if stored[i] then
        oldTie, score, rest = string.match(stored[i], '^(%x+) (%S+) %d+ (.*)$')
        stale[#stale + 1] = oldTie .. id
      else
        score, rest = 0, labelOf(id)
      end
      -- Boards of one order share the player's new tie, which saves formatting it again.
      local tie = tally[descending] or rows.tie(descending, tally.sequence)
      tally[descending] = tie
      score = digits(math.min(score + tally.clicks, MAX_SCORE))
      members[2 * i - 1], members[2 * i] = score, tie .. id
      fields[2 * i - 1], fields[2 * i] = id, tie .. ' ' .. score .. timeText .. rest
    end
    call('ZADD', ranking.ranksKey, unpack(members))
    if stale[1] then call('ZREM', ranking.ranksKey, unpack(stale)) end
    call('HSET', ranking.rowsKey, unpack(fields))
    changes.board(ranking.board.name)
  end
end
