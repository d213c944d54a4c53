-- ARGV     the id of the last announcement seen
-- Returns  {{id, {name, value, ...}}, ...}

return call('XRANGE', prefix .. 'announcements', '(' .. ARGV[1], '+', 'COUNT', 500)
