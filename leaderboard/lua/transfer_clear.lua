-- Drops some of what is staged.
-- Returns  {how many keys, which is 0 when none is left}

local keys = call('ZRANGE', staging.keysKey, 0, 499)
if keys[1] then
  call('UNLINK', unpack(keys))
  call('ZREM', staging.keysKey, unpack(keys))
end
return {#keys}
