-- The writes that carry a score, in the form of write_presence.lua.
--
-- submitted:HASH   string, expiring      the answer to a submit that had an idempotency key
-- submitted-by:ID  sorted set, expiring  the names of those keys for a player's own submits, oldest first
-- run:ID           hash, expiring        the open run (run, plan, startedAt) and the last that ended (ended, claim, result)

do
  local IDEMPOTENCY_MS, KEYS_PER_PLAYER = 86400000, 100

  local function refuseScore(board, id, points, isAdmin)
    if not isAdmin and board.source ~= 'players' then
      return refuse('forbidden', 'players may not submit to this board')
    end
    local refusal = refuseNewData(id)
    if refusal then return refusal end
    if board.min ~= cjson.null and points < board.min then
      return refuse('score_out_of_range', 'the score is below the board\'s min, ' .. digits(board.min))
    end
    if board.max ~= cjson.null and points > board.max then
      return refuse('score_out_of_range', 'the score is above the board\'s max, ' .. digits(board.max))
    end
    if board.live and not presence.isAlive(id) then
      return refuse('not_joined', 'this board is live, and the player is not online')
    end
  end

  -- A player could otherwise fill Redis with keys. The admin is trusted not to.
  local function forgetOldestKey(id, newKey)
    local listKey = prefix .. 'submitted-by:' .. id
    call('ZADD', listKey, digits(changes.nextSequence()), newKey)
    call('PEXPIRE', listKey, IDEMPOTENCY_MS)
    local oldest = call('ZRANGE', listKey, 0, -KEYS_PER_PLAYER - 1)[1]
    if oldest then
      call('DEL', oldest)
      call('ZREM', listKey, oldest)
    end
  end

  -- What is stored for a repeat is numbers only, so it is small, and erasing a player leaves no name behind.
  local function withDetails(result, row, label)
    local keptOtherMetadata = result[6] == 1
    result[7] = keptOtherMetadata and row.metadata or ''
    result[8] = ifOther(row.label, label)
    return result
  end

  -- Answers the rank, the previous rank or 0, the score, the time, 1 if the row kept other metadata, that metadata,
  -- and the label if it is another.
  function writes.submit(id, name, points, label, metadata, isAdmin, idempotencyHash, fingerprint)
    local board = boards.open(name)
    if not board then return refuse('not_found', 'there is no such board') end

    local submittedKey = idempotencyHash ~= '' and prefix .. 'submitted:' .. idempotencyHash
    local earlier = submittedKey and call('GET', submittedKey)
    if earlier then
      local earlierFingerprint, result = cmsgpack.unpack(earlier)
      if earlierFingerprint ~= fingerprint then
        return refuse('conflict', 'this Idempotency-Key was already used with another score or metadata')
      end
      return withDetails(result, rows.get(board.current, id) or {label = label ~= '' and label or 'p' .. id}, label)
    end

    points, isAdmin = tonumber(points), isAdmin == '1'
    local refusal = refuseScore(board, id, points, isAdmin)
    if refusal then return refusal end
    -- A guest's older token does not undo a rename.
    local session = string.sub(label, 1, 1) == 'g' and presence.session(id)
    local row, rank, previousRank = scores.apply(board, id, points, session and session.label or label, metadata)
    if not row then return refuse('score_out_of_range', 'the total would pass 9007199254740991 either way') end

    local result = answer(rank, previousRank, row.score, row.time, row.metadata == metadata and 0 or 1)
    if submittedKey then
      call('SET', submittedKey, cmsgpack.pack(fingerprint, result), 'PX', IDEMPOTENCY_MS)
      if not isAdmin then forgetOldestKey(id, submittedKey) end
    end
    return withDetails(result, row, label)
  end

  local function refuseRun(id)
    if not boards.fedBy('runs')[1] then return refuse('not_found', 'this game has no board for runs') end
    return refuseNewData(id)
  end

  function writes.startRun(id, run, plan, lifeMs)
    local refusal = refuseRun(id)
    if refusal then return refusal end
    call('HSET', prefix .. 'run:' .. id, 'run', run, 'plan', plan, 'startedAt', nowText)
    call('PEXPIRE', prefix .. 'run:' .. id, lifeMs)
  end

  -- `points` is what Go worked out for the open run. Answers the points, the best, the rank, and 1 for a record.
  function writes.endRun(id, run, claim, points)
    local key = prefix .. 'run:' .. id
    local open, ended, endedClaim, endedResult = unpack(call('HMGET', key, 'run', 'ended', 'claim', 'result'))
    if run == ended then
      return claim == endedClaim and cmsgpack.unpack(endedResult) or refuse('score_rejected', 'this run has already ended')
    end
    if run ~= open then
      return refuse('score_rejected', 'this is not the player\'s open run: it is unknown, replaced or expired')
    end
    local refusal = refuseRun(id)
    if refusal then return refusal end

    -- With several boards for runs, the answer describes `runner`, or else the first by name.
    local result, shownName
    for _, board in ipairs(boards.fedBy('runs')) do
      if not board.live or presence.isAlive(id) then
        local row, rank, _, isRecord = scores.apply(board, id, tonumber(points), '', '')
        local name = board.name == 'runner' and '' or board.name
        if row and (not result or name < shownName) then
          result, shownName = answer(points, row.score, rank, isRecord and 1 or 0), name
        end
      end
    end
    if not result then return refuse('score_rejected', 'no board could take this score') end

    call('HSET', key, 'ended', run, 'claim', claim, 'result', cmsgpack.pack(result))
    call('HDEL', key, 'run', 'plan', 'startedAt')
    return result
  end
end
