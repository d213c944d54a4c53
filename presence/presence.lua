-- Who is online. Other packages build their scripts on these functions, and end them with `presence.flush()`.
--
-- ttl:ID     string, expires at the deadline   "CONNECTION=DEADLINE ..." for each connection still active
-- deadlines  sorted set                        id by deadline: which TTL keys are due
-- sessions   hash                              id -> "LOGIN_TIME<tab>FOLDED_NICKNAME<tab>LABEL"
-- online     sorted set                        id by order of joining: the online list
-- nicknames  hash                              folded nickname -> how many online players have it
--
-- A player whose TTL key is gone but whose session is not has lapsed, and is about to be removed.

local presence = {}
do
  -- Every refresh rewrites the list, so only the most recently active are remembered.
  local MAX_CONNECTIONS = 32
  local deadlinesKey, sessionsKey = prefix .. 'deadlines', prefix .. 'sessions'
  local onlineKey, nicknamesKey = prefix .. 'online', prefix .. 'nicknames'
  local ttlPrefix = prefix .. 'ttl:'
  local newDeadlines = {}

  local function otherFreshConnections(connections, except)
    local others = {}
    for entry, connection, deadline in string.gmatch(connections, '(([^ =]+)=(%d+))') do
      if connection ~= except and tonumber(deadline) >= now then others[#others + 1] = entry end
    end
    return others
  end

  local function releaseNickname(folded)
    if call('HINCRBY', nicknamesKey, folded, -1) <= 0 then call('HDEL', nicknamesKey, folded) end
  end

  local function saveSession(id, loginTime, profile)
    call('HSET', sessionsKey, id, loginTime .. '\t' .. profile)
    call('HINCRBY', nicknamesKey, (presence.splitProfile(profile)), 1)
    changes.online()
  end

  -- Returns the folded nickname and the label.
  function presence.splitProfile(profile)
    return string.match(profile, '^(.-)\t(.*)$')
  end

  function presence.session(id)
    local stored = call('HGET', sessionsKey, id)
    if not stored then return nil end
    local loginTime, folded, label = string.match(stored, '^(%d+)\t(.-)\t(.*)$')
    return {loginTime = loginTime, folded = folded, label = label}
  end

  -- Looking at a key that is due also makes Redis expire it and send the notification.
  function presence.isAlive(id)
    return call('EXISTS', ttlPrefix .. id) == 1
  end

  function presence.deadline(id)
    return tonumber(call('ZSCORE', deadlinesKey, id))
  end

  -- `session` is the asking player's own, if they are online.
  function presence.isNicknameTaken(profile, session)
    local folded = presence.splitProfile(profile)
    if session and session.folded == folded then return false end
    return call('HEXISTS', nicknamesKey, folded) == 1
  end

  -- Moves the deadline of a player who is alive, and returns whether they were.
  function presence.refresh(id, connection, deadline)
    local key, own = ttlPrefix .. id, connection .. '=' .. deadline
    -- Most players have one connection, so write that and mend it if the old value shows more.
    local before = call('SET', key, own, 'PXAT', deadline, 'XX', 'GET')
    if not before then return false end
    if #before ~= #own or string.find(before, connection, 1, true) ~= 1 then
      local entries = otherFreshConnections(before, connection)
      entries[#entries + 1] = own
      call('SET', key, table.concat(entries, ' ', math.max(1, #entries - MAX_CONNECTIONS + 1)), 'PXAT', deadline)
    end
    newDeadlines[id] = deadline
    return true
  end

  function presence.begin(id, connection, deadline, profile)
    call('SET', ttlPrefix .. id, connection .. '=' .. deadline, 'PXAT', deadline)
    call('ZADD', onlineKey, digits(changes.nextSequence()), id)
    saveSession(id, nowText, profile)
    newDeadlines[id] = deadline
  end

  function presence.rename(id, session, profile)
    releaseNickname(session.folded)
    saveSession(id, session.loginTime, profile)
  end

  -- Forgets one connection and keeps the deadline. Returns how many others are active, or nil if not alive.
  function presence.disconnect(id, connection)
    local connections = call('GET', ttlPrefix .. id)
    if not connections then return nil end
    local others = otherFreshConnections(connections, connection)
    call('SET', ttlPrefix .. id, table.concat(others, ' '), 'KEEPTTL')
    return #others
  end

  -- Removes every trace, and returns the session if there was one.
  function presence.finish(id)
    newDeadlines[id] = nil
    call('ZREM', deadlinesKey, id)
    local session = presence.session(id)
    if not session then return nil end
    call('DEL', ttlPrefix .. id)
    call('HDEL', sessionsKey, id)
    call('ZREM', onlineKey, id)
    releaseNickname(session.folded)
    changes.online()
    return session
  end

  function presence.flush()
    local entries, n = {}, 0
    for id, deadline in pairs(newDeadlines) do
      entries[n + 1], entries[n + 2], n = deadline, id, n + 2
    end
    if n > 0 then call('ZADD', deadlinesKey, unpack(entries)) end
  end
end
