-- Keeps presence and the live boards in step: a player is on both or on neither.
--
-- bans           hash              id -> when
-- erased:ID      string, expiring  keeps clicks that were already on their way from bringing an erased player back
-- live-rows:ID   set               the live boards, besides those fed by clicks, on which the player has a row

local players = {}
do
  local anyBans

  function players.isBanned(id)
    if anyBans == nil then anyBans = call('EXISTS', prefix .. 'bans') == 1 end
    return anyBans and call('HEXISTS', prefix .. 'bans', id) == 1
  end

  function players.relabel(id, label)
    for _, source in ipairs({'clicks', 'runs'}) do
      for _, board in ipairs(boards.fedBy(source)) do rows.relabel(board.current, id, label) end
    end
  end

  -- Safe to repeat: only the call that finds the session records a leave, and returns true.
  function players.depart(id, reason)
    local session = presence.finish(id)
    if not session then return false end

    local event = {'playerId', id, 'nickname', string.sub(session.label, 2), 'loginTime', session.loginTime, 'reason', reason}
    local function removeFrom(board)
      local row = board and board.live and rows.remove(board.current, id)
      -- The cap keeps the event within what unpack can pass.
      if row and #event < 2000 then
        event[#event + 1] = 'score:' .. board.name
        event[#event + 1] = row.score
      end
    end
    for _, board in ipairs(boards.fedBy('clicks')) do removeFrom(board) end
    local others = call('SMEMBERS', prefix .. 'live-rows:' .. id)
    for _, name in ipairs(others) do removeFrom(boards.open(name)) end
    if others[1] then call('DEL', prefix .. 'live-rows:' .. id) end

    limits.settleClicks(id)
    events.player('player.left', event)
    return true
  end

  function players.arrive(id, connection, deadline, profile)
    -- The last session may have lapsed a moment ago, with its notification still on the way.
    players.depart(id, 'expired')
    presence.begin(id, connection, deadline, profile)

    local _, label = presence.splitProfile(profile)
    players.relabel(id, label)
    for _, board in ipairs(boards.fedBy('clicks')) do
      if board.live then
        rows.place(board.current, id, {score = '0', time = nowText, label = label, metadata = ''}, rows.get(board.current, id))
      end
    end
    events.player('player.joined', {'playerId', id, 'nickname', string.sub(label, 2), 'loginTime', nowText})
  end
end
