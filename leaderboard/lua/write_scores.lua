-- The writes that carry a score, in the form of write_presence.lua.
--
-- submitted:HASH  string, expiring  the answer to a submit that had an idempotency key
-- run:ID          hash, expiring    the open run (run, plan, startedAt) and the last that ended (ended, claim, result)

do
  local IDEMPOTENCY_MS = 86400000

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

  -- Answers the rank, the previous rank or 0, the score, the time, the metadata, and the label if it is another.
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
      -- The name is not kept with the answer, so that erasing a player leaves none behind.
      local row = rows.get(board.current, id)
      if label == '' then result[#result + 1] = row and row.label or 'p' .. id end
      return result
    end

    points = tonumber(points)
    local refusal = refuseScore(board, id, points, isAdmin == '1')
    if refusal then return refusal end
    -- A guest's older token does not undo a rename.
    local session = string.sub(label, 1, 1) == 'g' and presence.session(id)
    local row, rank, previousRank = scores.apply(board, id, points, session and session.label or label, metadata)
    if not row then return refuse('score_out_of_range', 'the total would pass 9007199254740991 either way') end

    local result = answer(rank, previousRank, row.score, row.time, row.metadata)
    if submittedKey then call('SET', submittedKey, cmsgpack.pack(fingerprint, result), 'PX', IDEMPOTENCY_MS) end
    result[#result + 1] = ifOther(row.label, label)
    return result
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
