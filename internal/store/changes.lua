-- Collects what a script changed. `changes.publish()` must end every script that uses it, and tells every server.

local changes = {}
do
  local ANNOUNCEMENT_LIFE_MS = 60000
  local lines, noted, players = {}, {}, {}
  local firstSequence, sequence

  local function note(line)
    if not noted[line] then
      noted[line] = true
      lines[#lines + 1] = line
    end
  end

  function changes.board(name) note('b' .. name) end
  function changes.player(id) players[#players + 1] = id end
  function changes.online() note('o') end
  function changes.events(stream) note('e' .. stream) end
  function changes.everything() note('*') end

  -- Unlike a change, an announcement cannot be worked out by reading again, so it waits for servers that missed it.
  function changes.announce(kind, ...)
    local key = prefix .. 'announcements'
    call('XADD', key, 'MINID', digits(now - ANNOUNCEMENT_LIFE_MS), '*', 'kind', kind, ...)
    call('PEXPIRE', key, ANNOUNCEMENT_LIFE_MS)
    note('a')
  end

  -- A number that grows with every call in the game. It orders equal scores and joins.
  function changes.nextSequence()
    firstSequence = firstSequence or tonumber(call('HGET', metaKey, 'sequence')) or 0
    sequence = (sequence or firstSequence) + 1
    return sequence
  end

  function changes.publish()
    if sequence then call('HSET', metaKey, 'sequence', digits(sequence)) end
    if players[1] then lines[#lines + 1] = 'p' .. table.concat(players, '\np') end
    if lines[1] then call('SPUBLISH', prefix .. 'changes', table.concat(lines, '\n')) end
  end
end
