-- What a click or a submitted score does to a board.

local scores = {}
do
  local tallies, clickCount = {}, 0

  local function labelOf(id)
    local session = presence.session(id)
    return session and session.label or 'p' .. id
  end

  -- Clicks gather until something needs the boards up to date.
  function scores.tally(id, clicks)
    local tally = tallies[id] or {clicks = 0, sequence = 0}
    tally.clicks, tally.sequence = tally.clicks + clicks, changes.nextSequence()
    tallies[id], clickCount = tally, clickCount + clicks
    changes.player(id)
  end

  function scores.flushClicks()
    if clickCount == 0 then return end
    local ids, list = {}, {}
    for id, tally in pairs(tallies) do
      ids[#ids + 1], list[#ids + 1] = id, tally
    end
    for _, board in ipairs(boards.fedBy('clicks')) do rows.addClicks(board.current, ids, list, labelOf) end
    call('HINCRBY', metaKey, 'clicks', digits(clickCount))
    tallies, clickCount = {}, 0
  end

  local function announceRecord(board, id, row)
    local fields = {'board', board.name, 'playerId', id, 'nickname', string.sub(row.label, 2), 'score', row.score,
      'season', digits(board.season)}
    changes.announce('record', 'live', board.live and 1 or 0, unpack(fields))
    events.board('record.set', fields)
  end

  -- Returns the row as it now stands, its rank, its previous rank or 0, and whether it is a new record;
  -- or nil if the sum would be too large.
  -- An empty label keeps the name that the player has.
  function scores.apply(board, id, points, label, metadata)
    local ranking = board.current
    local old = rows.get(ranking, id)
    local oldScore = old and tonumber(old.score)
    local score = old and board.operator == 'sum' and oldScore + points or points
    if math.abs(score) > MAX_SCORE then return nil end

    if label == '' then label = old and old.label or labelOf(id) end
    local row = {tie = '', score = digits(score), time = nowText, label = label, metadata = metadata}
    local previousRank = old and rows.rank(ranking, id, old.tie)
    local isBest = board.operator == 'best'
    local moves = score ~= oldScore
    if old and isBest and moves then moves = (score > oldScore) == ranking.descending end

    if moves then
      rows.place(ranking, id, row, old)
      if board.live and not old then call('SADD', prefix .. 'live-rows:' .. id, board.name) end
    elseif isBest then
      if old.label ~= label then rows.relabel(ranking, id, label) end
      row, old.label = old, label
    else
      row.tie = old.tie
      rows.rewrite(ranking, id, row)
    end

    local rank = moves and rows.rank(ranking, id, row.tie) or previousRank
    -- An equal score ranks behind, so moving into first place means that it was strictly beaten.
    local isRecord = isBest and moves and rank == 1
    if isRecord then announceRecord(board, id, row) end
    return row, rank or 0, previousRank or 0, isRecord
  end
end
