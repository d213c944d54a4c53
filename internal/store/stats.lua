-- Returns  {now, events waiting, events dropped, clicks, removals by notification, by sweep, their summed delay}

return {now, call('XLEN', prefix .. 'events:players') + call('XLEN', prefix .. 'events:boards'),
  unpack(call('HMGET', metaKey, 'eventsDropped', 'clicks', 'removed:notification', 'removed:sweep', 'removalDelayMs'))}
