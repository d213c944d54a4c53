-- Rate limits that hold across servers. Each is one number: the time until which the allowance is spent.
--
-- click-spending   hash                id -> that time, for online players
-- click-debt:ID    string, expiring    the same after they went offline, so that rejoining does not refill it
-- guests:SPAN:ADDR string, expiring    the same for new guests from one address

local limits = {}
do
  local CLICK_BURST_MS, MINUTE_MS, DAY_MS = 2000, 60000, 86400000
  local spendingKey = prefix .. 'click-spending'

  -- Returns how many of `wanted` are granted, and the new time.
  local function spend(spentUntil, since, wanted, costMs, burstMs)
    spentUntil = math.max(tonumber(spentUntil) or 0, since)
    local granted = math.max(0, math.min(wanted, math.floor((now + burstMs - spentUntil) / costMs + 0.001)))
    return granted, spentUntil + granted * costMs
  end

  -- Clicks are charged from when their batch began to gather, so those that waited out an outage are all granted.
  function limits.grantClicks(id, clicks, since, perSecond)
    local before = call('HGET', spendingKey, id) or call('GET', prefix .. 'click-debt:' .. id)
    local granted, spentUntil = spend(before, math.min(since, now), clicks, 1000 / perSecond, CLICK_BURST_MS)
    call('HSET', spendingKey, id, spentUntil)
    return granted
  end

  function limits.settleClicks(id)
    local spentUntil = tonumber(call('HGET', spendingKey, id))
    if not spentUntil then return end
    call('HDEL', spendingKey, id)
    if spentUntil > now then
      call('SET', prefix .. 'click-debt:' .. id, spentUntil, 'PXAT', digits(math.ceil(spentUntil)))
    end
  end

  -- Returns nothing if granted, or the limit that was reached.
  function limits.refuseGuest(address, perMinute)
    local spans = {{name = 'minute', ms = MINUTE_MS, limit = perMinute}, {name = 'day', ms = DAY_MS, limit = 10 * perMinute}}
    for _, span in ipairs(spans) do
      local granted
      span.key = prefix .. 'guests:' .. span.name .. ':' .. address
      granted, span.spentUntil = spend(call('GET', span.key), now, 1, span.ms / span.limit, span.ms)
      if granted == 0 then return digits(span.limit) .. ' new guests a ' .. span.name end
    end
    for _, span in ipairs(spans) do
      call('SET', span.key, span.spentUntil, 'PXAT', digits(math.ceil(span.spentUntil)))
    end
  end
end
