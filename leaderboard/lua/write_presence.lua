-- The writes that come from a connection. Each takes its arguments from write.lua, and returns nothing,
-- `answer(...)` or `refuse(...)`.

local ttlMs, clickRate, guestsPerMinute = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local firstClickTime = tonumber(ARGV[6])
local deadline = digits(now + ttlMs)
local writes = {}

local function answer(...) return {'', ...} end
local function refuse(code, message, clicks) return {code, message, clicks} end

-- Replies are kept for a resend, so they hold no name that Go already has.
local function ifOther(label, asked) return label ~= asked and label or nil end

local function refuseNewData(id, clicks)
  if players.isBanned(id) then return refuse('banned', '', clicks) end
  if outOfMemory then return refuse('out_of_memory', '', clicks) end
end

-- A heartbeat, with any clicks since the last batch. It rejoins after a lapse.
function writes.touch(id, connection, profile, clicks)
  clicks = tonumber(clicks)
  if not presence.refresh(id, connection, deadline) then
    if call('EXISTS', prefix .. 'erased:' .. id) == 1 then return refuse('not_joined', 'this player was erased', clicks) end
    local refusal = refuseNewData(id, clicks)
    if refusal then return refusal end
    players.arrive(id, connection, deadline, profile)
  end
  if clicks == 0 then return end
  if outOfMemory then return refuse('out_of_memory', '', clicks) end

  local granted = clickRate == 0 and clicks or limits.grantClicks(id, clicks, firstClickTime, clickRate)
  if granted > 0 then scores.tally(id, granted) end
  if granted < clicks then
    return refuse('rate_limited', 'more than ' .. clickRate .. ' clicks a second', clicks - granted)
  end
end

-- The player's other sockets would otherwise bring the old name back when they rejoin.
local function announceRename(id, label)
  changes.announce('renamed', 'playerId', id, 'label', label)
end

-- `claims` is 1 if the nickname must be free, and `address` is set for a new guest.
-- Answers the login time, the deadline, and the label in force if it is another.
function writes.join(id, connection, profile, claims, address)
  claims = claims == '1'
  local session = presence.isAlive(id) and presence.session(id)
  if not session then
    players.depart(id, 'expired')
    local refusal = refuseNewData(id)
    if refusal then return refusal end
  end
  if claims and presence.isNicknameTaken(profile, session) then
    return refuse('nickname_taken', 'a player who is online has this nickname')
  end
  local reached = address ~= '' and guestsPerMinute > 0 and limits.refuseGuest(address, guestsPerMinute)
  if reached then return refuse('rate_limited', 'more than ' .. reached .. ' from this address') end

  local _, label = presence.splitProfile(profile)
  if not session then
    players.arrive(id, connection, deadline, profile)
    if claims and address == '' then announceRename(id, label) end
    return answer(nowText, deadline)
  end

  presence.refresh(id, connection, deadline)
  -- A guest's older token does not undo a rename. A backend's token always sets the name.
  if label ~= session.label and (claims or string.sub(label, 1, 1) ~= 'g') then
    presence.rename(id, session, profile)
    players.relabel(id, label)
    announceRename(id, label)
    session.label = label
  end
  return answer(session.loginTime, deadline, ifOther(session.label, label))
end

function writes.leave(id, connection)
  local others = presence.disconnect(id, connection)
  if (others or 0) == 0 then players.depart(id, others and 'inactive' or 'expired') end
end

function writes.close(id, connection)
  presence.disconnect(id, connection)
end
