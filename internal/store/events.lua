-- Records events for webhooks, as stream entries of `type`, `at` and the event's own names and values.

local events = {}
do
  local PLAYER_EVENT_CAP = 100000

  -- Comings and goings are many, so the oldest give way when the receiver is down for long.
  function events.player(kind, fields)
    if not recordsEvents then return end
    local key = prefix .. 'events:players'
    call('XADD', key, '*', 'type', kind, 'at', nowText, unpack(fields))
    local dropped = call('XTRIM', key, 'MAXLEN', PLAYER_EVENT_CAP)
    if dropped > 0 then call('HINCRBY', metaKey, 'eventsDropped', dropped) end
    changes.events('players')
  end

  -- Records and season ends are never dropped.
  function events.board(kind, fields)
    if not recordsEvents then return end
    call('XADD', prefix .. 'events:boards', '*', 'type', kind, 'at', nowText, unpack(fields))
    changes.events('boards')
  end
end
