-- The one write path: applies a batch in order, once, however often it is sent.
-- ARGV     the writer's id, the batch's number, the TTL in ms, clicks a second, new guests a minute,
--          the time of the earliest click, then for each write: its name, how many arguments it has, and those
-- Returns  {now, index of a write, {'' or a refusal's code, ...}, ...} for the writes that have something to say
--
-- writer:ID  string, expiring  the number and the reply of the writer's last batch

local RECEIPT_MS = 7 * 86400000
local receiptKey, batchNumber = prefix .. 'writer:' .. ARGV[1], tonumber(ARGV[2])

local receipt = call('GET', receiptKey)
if receipt then
  local lastNumber, lastReply = cmsgpack.unpack(receipt)
  if batchNumber <= lastNumber then
    lastReply[1] = now
    return lastReply
  end
end

local reply, index, i = {now}, 0, 7
while ARGV[i] do
  local name, last = ARGV[i], i + 1 + ARGV[i + 1]
  if name ~= 'touch' then scores.flushClicks() end
  local result = writes[name](unpack(ARGV, i + 2, last))
  if result then
    reply[#reply + 1] = index
    reply[#reply + 1] = result
  end
  index, i = index + 1, last + 1
end

scores.flushClicks()
presence.flush()
call('SET', receiptKey, cmsgpack.pack(batchNumber, reply), 'PX', RECEIPT_MS)
changes.publish()
return reply
